"""The command line's flags as keyword arguments."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from . import errors, frames

_LISTS = {"columns", "text", "times", "keep_ids", "merge_on"}
_VIEW_LISTS = {"node_labels", "relationship_types", "member_labels"}
_COLUMNS = {"source", "target", "id", "weight", "text", "times", "merge_on"}
_TEXTS = _COLUMNS | _LISTS | {"sheet", "community", "around", "by", "versions"}


def spell(options: dict[str, Any], lists: Collection[str] = _LISTS, columns: Collection[str] | None = None) -> dict[str, Any]:
    """Lets a number stand for its text, and one item for a list. A frame's columns are known only by name."""

    def text(option: str, given: object) -> str:
        name = frames.column_name(given)
        if columns is not None and option in _COLUMNS and name.isdecimal() and name not in columns:
            raise errors.ArgumentError(f"{option}={given!r} names no column", f"the columns are {', '.join(columns)}")
        return name

    spelt = {}
    for option, given in options.items():
        if given is None:
            continue
        if option in lists:
            is_many = isinstance(given, Iterable) and not isinstance(given, str)
            given = [text(option, item) for item in (given if is_many else [given])]
        elif option in _TEXTS:
            given = text(option, given)
        spelt[option] = given
    return spelt


def spell_view(options: dict[str, Any], *lists: str) -> dict[str, Any]:
    """Spells the options of an export or a picture. A window is a dict of property, from and to, as in a procedure."""
    window = options.get("window")
    if isinstance(window, Mapping):
        if unknown := window.keys() - {"property", "from", "to"}:
            raise errors.ArgumentError(f"a window has no {unknown.pop()!r}", "it has 'property', 'from' and 'to'")
        bounds = {end: str(window[end]) for end in ("from", "to") if window.get(end) is not None}
        options = options | bounds | {"window": window.get("property")}
    return spell(options, lists=_VIEW_LISTS.union(lists))
