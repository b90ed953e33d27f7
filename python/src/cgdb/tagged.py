"""Values as tagged JSON, in which an object whose only key starts with $ stands for what JSON lacks."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pyarrow as pa

from . import foreign
from .values import Duration, FineDatetime, FineTime, Node, Path, Relationship


def encode(value: Any) -> Any:
    """Gives what json.dumps can spell. A value that the language has no type for is a TypeError or a ValueError."""
    match value:
        case None:
            return None
        case int():
            if not -(2**63) <= value < 2**63:
                raise ValueError(f"{value} does not fit in a 64-bit integer")
            return value
        case str():
            value.encode()  # which refuses a lone surrogate
            return value
        case float():
            return float(value) if math.isfinite(value) else {"$float": str(float(value))}
        case Mapping():
            return _encode_map(value)
        case list() | tuple():
            return [encode(item) for item in value]
        case date() | time() | timedelta():
            return _encode_time(value)
        case Duration():
            return {"$duration": encode([value.months, value.days, value.seconds, value.nanoseconds])}
        case Node():
            return {"$node": [value.id, [], {}]}
        case Relationship():
            return {"$relationship": [value.id, value.source, value.target, value.type, {}]}
        case Decimal():
            return int(value) if value.as_tuple().exponent == 0 else encode(float(value))
        case UUID():
            return str(value)
    return _encode_foreign(value)


def _encode_map(entries: Mapping[Any, Any]) -> dict[str, Any]:
    encoded = {}
    for key, item in entries.items():
        if not isinstance(key, str):
            raise TypeError(f"a map's keys must be text, and {key!r} is not")
        encoded[key] = encode(item)
    if len(encoded) == 1 and key.startswith("$"):
        return {"$map": [key, encoded[key]]}
    return encoded


def _encode_time(value: date | time | timedelta) -> Any:
    if foreign.is_missing(value):  # NaT passes for a datetime
        return None
    if isinstance(value, timedelta):  # in seconds alone, as a frame's are
        nanoseconds = value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
        return {"$duration": [0, 0, value.days * 86400 + value.seconds, nanoseconds]}
    if not isinstance(value, datetime | time):
        return {"$date": value.isoformat()}
    spell: Any = datetime.isoformat if isinstance(value, datetime) else time.isoformat
    clock, _, rest = spell(value, timespec="microseconds").partition(".")
    text = f"{clock}.{rest[:6]}{getattr(value, 'nanosecond', 0):03}{rest[6:]}"
    kind = "datetime" if isinstance(value, datetime) else "time"
    if value.utcoffset() is None:
        return {f"$local{kind}": text}
    zone = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)  # zoneinfo's, or pytz's
    return {f"${kind}": f"{text}[{zone}]" if kind == "datetime" and zone not in (None, "UTC") else text}


def _encode_foreign(value: Any) -> Any:
    """Encodes the scalars and arrays of NumPy, pandas, Polars and Arrow, and any other collection."""
    if foreign.is_missing(value):
        return None
    if isinstance(value, pa.Scalar):
        return encode(value.as_py())
    if foreign.is_a(value, "numpy", "datetime64"):
        text = str(value)
        return {"$localdatetime" if "T" in text else "$date": text}
    if foreign.is_a(value, "numpy", "timedelta64"):
        second = sys.modules["numpy"].timedelta64(1, "s")
        return {"$duration": [0, 0, int(value // second), round(value % second / second * 1e9)]}
    if foreign.is_a(value, "numpy", "floating"):
        return encode(float(value))
    if foreign.is_a(value, "numpy", "generic") or foreign.is_a(value, "numpy", "ndarray") and value.dtype.kind not in "mM":
        return encode(value.tolist())
    if foreign.is_a(value, "pandas", "Series"):
        return encode(value.astype(object).where(value.notna(), None).tolist())
    if foreign.is_frame(value):
        raise TypeError("a frame must be a parameter of its own")
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray | memoryview):
        return [encode(item) for item in value]
    raise TypeError(f"the language has no type for {type(value).__name__}")


_MOMENT = re.compile(r"(?P<start>[^.\[]*)(?:\.(?P<fraction>\d+))?(?P<offset>[^\[]*)(?:\[(?P<zone>.*)\])?")


def _moment(kind: Any, fine_kind: Any) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        parts = _MOMENT.fullmatch(text)
        assert parts
        nanosecond = int((parts["fraction"] or "").ljust(9, "0")[6:])
        try:
            moment = (fine_kind if nanosecond else kind).fromisoformat(text.partition("[")[0])
            if parts["zone"]:
                moment = moment.astimezone(ZoneInfo(parts["zone"]))
        except ZoneInfoNotFoundError:
            pass  # it keeps its offset
        except (ValueError, OverflowError):
            return text  # Python's years run from 1 to 9999
        if nanosecond:
            moment.nanosecond = nanosecond
        return moment

    return parse


def _duration(parts: list[int]) -> timedelta | Duration:
    months, days, seconds, nanoseconds = parts
    if months or nanoseconds % 1000 or abs(days + seconds // 86400) >= timedelta.max.days:
        return Duration(*parts)
    return timedelta(days, seconds, nanoseconds // 1000)


_TAGS: dict[str, Callable[[Any], Any]] = {
    "$float": float,
    "$date": _moment(date, date),
    "$localtime": _moment(time, FineTime),
    "$time": _moment(time, FineTime),
    "$localdatetime": _moment(datetime, FineDatetime),
    "$datetime": _moment(datetime, FineDatetime),
    "$duration": _duration,
    "$node": lambda parts: Node(*parts),
    "$relationship": lambda parts: Relationship(*parts),
    "$path": lambda parts: Path(*map(tuple, parts)),
    "$map": lambda entry: dict([entry]),
}


def _untag(entries: dict[str, Any]) -> Any:
    if len(entries) == 1:
        [(key, content)] = entries.items()
        if key in _TAGS:
            return _TAGS[key](content)
    return entries


decode: Callable[[str], Any] = json.JSONDecoder(object_hook=_untag).decode
