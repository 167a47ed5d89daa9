"""A trace as a whole C89 program, which replays it against a port and prints the first bad step."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain

from conformance.api.calls import API_CALLS, CALLS, READ_DISPLAY
from conformance.api.description import STAGE
from conformance.export.c_statements import Checks, Statements
from conformance.judge.mismatch import surface_name
from conformance.trace.printing import C_WORDS, call_text
from conformance.trace.step import Step

_STEPS_IN_A_FUNCTION = 40  # old compilers give up on long functions


def c_program(steps: Iterable[Step]) -> Iterator[str]:
    """The program's text, piece by piece. `steps` is read more than once."""
    checks = Checks.of(steps)
    calls = {step.call for step in steps}
    switches = {
        "JL_USE_INIT": "jlInit" in calls,
        "JL_USE_SHUTDOWN": "jlShutdown" in calls or sum(s.call == "jlInit" for s in steps) > 1,
        "JL_USE_DISPLAY": READ_DISPLAY in calls,
        "JL_USE_SCBS": checks.scbs,
        "JL_USE_PALETTES": checks.palettes,
        "JL_USE_HASH": checks.hashes,
        "JL_USE_ERROR": checks.errors,
    }
    runtime = files(__package__).joinpath("runtime.c").read_text("utf-8")
    defaults = (f"#ifndef {name}\n#define {name} {on:d}\n#endif" for name, on in switches.items())
    yield runtime.replace("/* switches */", "\n".join(defaults)).replace(
        "/* prototypes */", "\n".join(CALLS[name].prototype() for name in API_CALLS)
    )
    for number in sorted({STAGE, *(number for step in steps for number in step.surfaces())}):
        name = surface_name(number)
        yield f"\nHELPER jlSurfaceT *{name};"
    parts = 0
    for count, block in enumerate(_blocks(steps, Statements(checks))):
        if count % _STEPS_IN_A_FUNCTION == 0:
            yield "}" * bool(parts) + f"\n\nstatic void part{parts}(void)\n{{\n"
            parts += 1
        yield "".join(f"    {line}\n" for line in block)
    yield "}\n\nint main(void)\n{\n" + "".join(f"    part{part}();\n" for part in range(parts))
    yield "    return finish();\n}\n"


def _blocks(steps: Iterable[Step], statements: Statements) -> Iterator[list[str]]:
    for index, step in enumerate(steps):
        if index == 0 and step.call != "jlInit":
            yield list(chain(*statements.for_step(Step("jlInit", (0,)))))
        ends_a_run = index and step.call in ("jlInit", "jlShutdown")
        everything = statements.check_surfaces() if ends_a_run else []
        making, checking = statements.for_step(step)
        if making:
            # Only numbers and our own words reach the C text, never a user's.
            label = call_text(step, None, C_WORDS)
            yield [*everything, f'begin({index}l, "{label}");', *making, *checking]
    yield ['begin(-1l, "the comparison of every surface");', *statements.check_surfaces()]
