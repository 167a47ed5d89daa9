"""Whether steps are a legal use of the API. A replay trusts its steps, so this comes first."""

from conformance.api.calls import CREATE, DESTROY, INIT, SHUTDOWN
from conformance.api.description import NULL, STAGE, Role, Scope
from conformance.reference.machine import DEFAULT_MAX_SURFACES
from conformance.trace.buffers import MAX_BUFFER_BYTES, Transfer
from conformance.trace.step import Step

MAX_SURFACES_AT_ONCE = 1024  # 32 MB on the machine itself, and ten times that on seven ports


class InvalidStep(ValueError):
    pass


class Validator:
    """Follows a trace from its start, which is as if after `jlInit`."""

    def __init__(self) -> None:
        self.live = {STAGE}
        self.max_surfaces = DEFAULT_MAX_SURFACES

    def check(self, step: Step) -> None:
        row = step.row
        if not self.live and step.call != INIT and row.scope is not Scope.MARK:
            raise InvalidStep("it comes after jlShutdown")
        for kind, value in zip(row.stored.values(), step.args, strict=True):
            if kind.packing and not kind.low <= value <= kind.high:
                raise InvalidStep(f"{value} is not from {kind.low} to {kind.high}")
            if kind.role is Role.SURFACE and value != NULL and value not in self.live:
                raise InvalidStep(f"surface {value} does not exist")
        if row.buffer:
            _check_buffer(Transfer.of(step), step[row.source] if row.source else None)
        for misuse, applies in row.misuses:
            if applies(step):
                raise InvalidStep(misuse)
        self._follow_lifetimes(step)

    def _follow_lifetimes(self, step: Step) -> None:
        if step.call == INIT:
            self.live = {STAGE}
            self.max_surfaces = step["config"] or DEFAULT_MAX_SURFACES
        elif step.call == SHUTDOWN:
            self.live = set()
        elif step.call == CREATE and step["number"] in self.live:
            raise InvalidStep(f"surface {step['number']} exists already")
        elif step.call == CREATE and len(self.live) <= self.max_surfaces:
            self.live.add(step["number"])
            if len(self.live) - 1 > MAX_SURFACES_AT_ONCE:
                raise InvalidStep(f"the limit is {MAX_SURFACES_AT_ONCE:,} surfaces at once")
        elif step.call == DESTROY and step["s"] != STAGE:
            self.live.discard(step["s"])


def _check_buffer(transfer: Transfer, kept: bytes | None) -> None:
    if transfer.size > MAX_BUFFER_BYTES:
        raise InvalidStep(f"its buffer is past the limit of {MAX_BUFFER_BYTES // 2**20} MiB")
    if kept is not None and len(kept) != transfer.kept_size():
        raise InvalidStep("its data does not match its rectangle")
