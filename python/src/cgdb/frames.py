"""Turns frames into Arrow streams. What the columns mean, and how they are stored, is the database's to decide."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import chain
from typing import Any

import pyarrow as pa

from . import tagged
from .errors import ArgumentError
from .foreign import is_a

# What pandas calls an index that has no name, when it saves one.
_UNNAMED_LEVEL = "__index_level_{}__"
_PIECE_BYTES = 1 << 20


def to_table(frame: Any, keep_unnamed_index: bool = True) -> pa.Table:
    """Converts a frame of pandas or Polars, or anything that gives an Arrow stream."""
    metadata = frame.schema.metadata if isinstance(frame, pa.Table) else None  # which may describe a pandas index
    named = columns(frame, keep_unnamed_index)
    return pa.table([to_column(name, column) for name, column in named], [name for name, _ in named], metadata=metadata)


def columns(frame: Any, keep_unnamed_index: bool) -> list[tuple[str, Any]]:
    """Names a frame's columns, and leaves them in their library's form."""
    if is_a(frame, "pandas", "DataFrame"):
        return _pandas_columns(frame, keep_unnamed_index)
    if is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if is_a(frame, "polars", "DataFrame"):
        return [(column.name, column) for column in frame]
    table = pa.table(frame)
    return list(zip(table.column_names, table.columns))


def to_column(name: str, column: Any) -> Any:
    """Converts one of a frame's columns."""
    if isinstance(column, pa.ChunkedArray):  # each piece of a column of views would carry the text of all
        return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column
    if is_a(column, "polars", "Series"):  # which would give the addresses of objects
        with _naming(name):
            return to_array(name, column.to_list()) if column.dtype.is_object() else column.to_arrow()
    return _pandas_array(name, column)


def _pandas_columns(frame: Any, keep_unnamed_index: bool) -> list[tuple[str, Any]]:
    """Puts the index first, unless it is the row numbers that a filter left or repeats a column."""
    levels = []
    for i, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(i)
        if name is not None and name not in frame.columns:
            levels.append((column_name(name), level))
        elif name is None and keep_unnamed_index and level.dtype.kind not in "iu":
            levels.append((_UNNAMED_LEVEL.format(i), level))
    return levels + [(column_name(name), column) for name, column in frame.items()]


def column_name(name: object) -> str:
    """Names a column of pandas, where ("amount", "sum") is what an aggregation leaves."""
    if isinstance(name, tuple):
        return "_".join(str(part) for part in name if part != "")
    return str(name)


def _pandas_array(name: str, column: Any) -> Any:
    is_categorical = is_a(column.dtype, "pandas", "CategoricalDtype")
    kind = column.dtype.categories.dtype if is_categorical else column.dtype
    if is_a(kind, "pandas", "PeriodDtype") or is_a(kind, "pandas", "IntervalDtype"):  # Arrow keeps only their insides
        column = column.astype("string")
    elif is_a(kind, "pandas", "SparseDtype"):
        column = column.to_numpy()
    elif kind == "object":
        return to_array(name, column.astype(object).to_numpy(na_value=None).tolist())
    return _convert(name, column)


def to_array(name: str, values: Sequence[Any]) -> Any:
    """Converts Python's objects. Those that Arrow would refuse or coerce travel as tagged JSON."""
    if _share_a_type(values):
        return _convert(name, values)
    with _naming(name):
        texts = pa.array([json.dumps(tagged.encode(value)) for value in values], pa.large_string())
    return pa.ExtensionArray.from_storage(pa.opaque(texts.type, "tagged", "cgdb"), texts)


def _share_a_type(values: Sequence[Any]) -> bool:
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) != 1:
        return not kinds
    [kind] = kinds
    if kind is list:
        return _share_a_type(list(chain.from_iterable(filter(None, values))))
    if kind is dict:
        maps = list(filter(None, values))
        keys = set().union(*maps)
        return bool(keys) and all(isinstance(key, str) and _share_a_type([entries.get(key) for entries in maps]) for key in keys)
    return kind in (str, int, float, bool, bytes, date) or kind.__module__ == "numpy"


def _convert(name: str, values: Any) -> Any:
    with _naming(name):
        return pa.array(values, from_pandas=True)


@contextmanager
def _naming(column: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OverflowError, TypeError, ValueError) as error:
        raise ArgumentError(f"the column {column!r} cannot be converted: {error}", "make it text, or leave it out") from None


def stream(table: pa.Table) -> Iterator[memoryview]:
    """Gives the table's Arrow stream in pieces, so that it is never copied whole."""
    sink = io.BytesIO()

    def take() -> Iterator[memoryview]:
        written = memoryview(sink.getvalue())
        sink.seek(0)
        sink.truncate()
        return (written[at : at + 2 * _PIECE_BYTES] for at in range(0, len(written), 2 * _PIECE_BYTES))

    rows = max(1024, table.num_rows * _PIECE_BYTES // max(table.get_total_buffer_size(), 1))
    schema = table.schema.with_metadata({**(table.schema.metadata or {}), b"cgdb.rows": str(table.num_rows)})
    with pa.ipc.new_stream(sink, schema) as writer:
        for batch in table.to_batches(rows):
            writer.write_batch(batch)
            if sink.tell() > _PIECE_BYTES // 2:
                yield from take()
    yield from take()
