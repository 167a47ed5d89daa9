"""The name that was probably meant."""

from collections.abc import Collection
from difflib import get_close_matches
from heapq import nsmallest
from itertools import pairwise

from adl.messages.quoting import quote

MAX_COMPARISONS = 250_000  # in one run; every wrong name against every right one is quadratic
SHORTLIST = 30  # difflib is too slow to see them all
LONGEST_NAME = 200


def did_you_mean(wrong: str, names: Collection[str]) -> str:
    """The end of a message, or nothing if no name is near, whole or by its last parts."""
    if len(wrong) > LONGEST_NAME:
        return ""
    wanted = wrong.casefold()
    pairs = set(pairwise(wanted))
    parts = wanted.count(".") + 1
    spellings = {".".join(name.casefold().split(".")[-parts:]): name for name in names}
    spellings |= {name.casefold(): name for name in names}
    shortlist = nsmallest(SHORTLIST, spellings, key=lambda name: len(pairs ^ set(pairwise(name))))
    near = get_close_matches(wanted, shortlist, n=1, cutoff=0.7)
    return f"; did you mean {quote(spellings[near[0]])}?" if near else ""


class Suggester:
    """`did_you_mean` among names that users choose, of which there may be very many."""

    def __init__(self) -> None:
        self._comparisons = 0

    def __call__(self, wrong: str, names: Collection[str]) -> str:
        if self._comparisons > MAX_COMPARISONS:
            return ""
        self._comparisons += len(names) + 30 * min(len(names), SHORTLIST)
        return did_you_mean(wrong, names)
