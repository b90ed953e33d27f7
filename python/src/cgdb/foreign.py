"""Recognises the objects of optional libraries, without importing those."""

import sys
from typing import Any

import pyarrow as pa


def is_a(value: object, library: str, name: str) -> bool:
    """isinstance for an optional library, which has been imported if the caller has one of its objects."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, getattr(module, name))


def is_missing(value: Any) -> bool:
    """Recognises the likes of NA and NaT, but not NaN."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return True
    return (is_a(value, "numpy", "datetime64") or is_a(value, "numpy", "timedelta64")) and bool(sys.modules["numpy"].isnat(value))


def is_frame(value: object) -> bool:
    if not hasattr(type(value), "__arrow_c_stream__"):
        return is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "LazyFrame")
    return not (isinstance(value, pa.ChunkedArray) or is_a(value, "pandas", "Series") or is_a(value, "polars", "Series"))
