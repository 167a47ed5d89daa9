"""Depth-first order without recursion, so that a chain of any length works."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def leaves_first(
    roots: Iterable[Item],
    successors: Callable[[Item], Iterable[Item]],
    on_cycle: Callable[[list[Item], int], None] = lambda path, start: None,
) -> Iterator[Item]:
    """Each reachable item once, after its successors.

    Unlike graphlib, this goes on past a cycle, so that all are reported: `on_cycle` hears that
    the last item of `path` leads back to `path[start]`.
    """
    finished: set[Item] = set()
    for root in roots:
        if root in finished:
            continue
        path, depths, pending = [root], {root: 0}, [iter(successors(root))]
        while path:
            item = next(pending[-1], None)
            if item is None:
                pending.pop()
                del depths[path[-1]]
                finished.add(path[-1])
                yield path.pop()
            elif item in depths:
                on_cycle(path, depths[item])
            elif item not in finished:
                depths[item] = len(path)
                path.append(item)
                pending.append(iter(successors(item)))


def describe_cycle(path: list[Item], start: int, name: Callable[[Item], str]) -> str:
    if len(path) - start <= 6:
        names = [name(item) for item in path[start:]]
    else:
        names = [name(path[start]), name(path[start + 1]), "...", name(path[-1])]
    return "reference cycle: " + " -> ".join([*names, names[0]])
