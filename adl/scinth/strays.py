"""Keys that the format does not have. The server ignores them all, and so hides mistakes."""

from collections.abc import Iterator

from pydantic import BaseModel

from adl.messages.suggestions import did_you_mean
from adl.scinth.documents import Route
from adl.scinth.schema import DefinitionError

# Through an anchor, one map can be both a parameter or an output and the input that reads it.
_SHARED_KEYS = ("name", "defaultValue", "type", "dimension", "index", "vgenIndex", "outputIndex")


def unknown_keys(entry: object, *route: str | int) -> Iterator[Route]:
    """Those worth a note. One that is plainly a slip raises `DefinitionError`."""
    if isinstance(entry, list):
        for index, item in enumerate(entry):
            yield from unknown_keys(item, *route, index)
    elif isinstance(entry, BaseModel):
        keys = {field: about.alias or field for field, about in type(entry).model_fields.items()}
        absent = [key for field, key in keys.items() if field not in entry.model_fields_set]
        for key, value in (entry.model_extra or {}).items():
            if value is None and key[:1].isdigit():
                cause = (
                    f"has a stray {key[:40]}: a comma ends a value, so write decimals with a point"
                )
                raise DefinitionError(cause, *route)
            if key in _SHARED_KEYS:
                continue
            if hint := did_you_mean(key, absent):
                raise DefinitionError(f"is unknown{hint}", *route, key)
            if route or not isinstance(value, list | dict):  # else a place to keep anchors
                yield (*route, key)
        for field, key in keys.items():
            yield from unknown_keys(getattr(entry, field), *route, key)
