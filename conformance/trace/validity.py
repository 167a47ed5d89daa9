"""Whether steps are a legal use of the API. A replay trusts its steps, so this comes first."""

from conformance.api.calls import NULL, PASTE, SNAP, STAGE, Role
from conformance.trace.buffers import MAX_BUFFER_BYTES, Transfer
from conformance.trace.step import Step
from joey.constants import DEFAULT_MAX_SURFACES
from joey.surface_file import FILE_SIZE


class InvalidStep(ValueError):
    pass


class Validator:
    """Follows a trace from its start, which is as if after `jlInit`."""

    def __init__(self) -> None:
        self.live = {STAGE}
        self.max_surfaces = DEFAULT_MAX_SURFACES

    def check(self, step: Step) -> None:
        if not self.live and step.call not in ("jlInit", "cutOff", "lookAway"):
            raise InvalidStep("it comes after jlShutdown")
        for kind, value in step.typed():
            if kind.packing and not kind.low <= value <= kind.high:
                raise InvalidStep(f"{value} is not from {kind.low} to {kind.high}")
            if kind.role is Role.SURFACE and value != NULL and value not in self.live:
                raise InvalidStep(f"surface {value} does not exist")
        if step.call in (PASTE, SNAP):
            _check_transfer(step)
        args = step.args
        match step.call:
            case "jlInit":
                self.live = {STAGE}
                self.max_surfaces = args[0] or DEFAULT_MAX_SURFACES
            case "jlShutdown":
                self.live = set()
            case "jlSurfaceCreate" if args[0] in self.live:
                raise InvalidStep(f"surface {args[0]} exists already")
            case "jlSurfaceCreate" if len(self.live) <= self.max_surfaces:
                self.live.add(args[0])
            case "jlSurfaceDestroy" if args[0] != STAGE:
                self.live.discard(args[0])
            case "jlScbSetRange" if args[1] > args[2]:
                raise InvalidStep("firstLine is past lastLine")
            case "damageLength" if args[1] == FILE_SIZE:
                raise InvalidStep("that is the right length")


def _check_transfer(step: Step) -> None:
    transfer = Transfer.of(step)
    if transfer.size > MAX_BUFFER_BYTES:
        raise InvalidStep(f"its buffer is past the limit of {MAX_BUFFER_BYTES // 2**20} MiB")
    if step.call == SNAP and transfer.h > 1 and transfer.stride < transfer.w:
        raise InvalidStep("its rows overlap")
    if step.call == PASTE and len(step.args[5]) != transfer.kept_size():
        raise InvalidStep("its data does not match its rectangle")
