"""What can be wrong with definitions, and a way to report all of it at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from adl.ddl.errors import AdlError


class SemanticalError(AdlError):
    """Well-formed text that breaks a rule of its type, of linking or of graphs."""

    label = "semantical error"


class ConversionError(AdlError):
    """A value of the right kind that does not fit its entry."""

    label = "conversion error"


class NotFoundError(AdlError):
    """A reference to a name that nothing defines."""

    label = "not found"


class ExistsError(AdlError):
    """A second definition of a name."""

    label = "already exists"


class AdlErrors(AdlError):
    """Several errors. One alone is raised as itself."""

    def __init__(self, errors: Sequence[AdlError]) -> None:
        super().__init__(f"{len(errors)} errors")
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.errors), self.cause])


class ErrorLog:
    """Gathers errors, so that one run reports them all."""

    def __init__(self) -> None:
        # Keyed, since each instance of a faulty template repeats the template's error.
        self._errors: dict[object, AdlError] = {}

    def add(self, error: AdlError) -> None:
        for each in error.errors if isinstance(error, AdlErrors) else [error]:
            self._errors.setdefault((each.place, each.cause), each.with_traceback(None))

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except AdlError as error:
            self.add(error)

    def raise_any(self) -> None:
        errors = sorted(
            self._errors.values(),
            key=lambda error: (error.file or "", error.line or 0, error.column or 0),
        )
        if errors:
            raise errors[0] if len(errors) == 1 else AdlErrors(errors)
