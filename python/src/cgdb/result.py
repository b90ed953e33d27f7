"""A statement's rows, which come as one Arrow stream.

A column whose Arrow type does not hold its values exactly has a twin after the statement's columns, with the same name,
which spells them as tagged JSON.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from . import tagged
from .errors import ArgumentError
from .summaries import Counters

if TYPE_CHECKING:
    import pandas
    import polars


class Row(tuple[Any, ...]):
    """A tuple whose values can also be had by name: row["size"], row.size or dict(row)."""

    __slots__ = ()
    _places: dict[str, int]

    def keys(self) -> list[str]:
        return list(self._places)

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._places[key] if isinstance(key, str) else key)

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self._places, self))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _make_row, (tuple(self._places), tuple(self))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@lru_cache(256)
def _row_class(columns: tuple[str, ...]) -> type[Row]:
    members = {name: property(itemgetter(i)) for i, name in enumerate(columns) if not name.startswith("_") and name != "keys"}
    return type("Row", (Row,), {**members, "__slots__": (), "_places": {name: i for i, name in enumerate(columns)}})


def _make_row(columns: tuple[str, ...], values: tuple[Any, ...]) -> Row:
    return _row_class(columns)(values)


_INTEGER = pa.int64()
_READING = pa.ipc.IpcReadOptions(use_threads=False)


def _to_list(array: pa.Array) -> list[Any]:
    """Reads integers straight from their memory, which is ten times as fast."""
    if array.type != _INTEGER or array.null_count:
        return list(array.to_pylist())
    return memoryview(array.buffers()[1]).cast("q")[array.offset : array.offset + len(array)].tolist()


class Result:
    """All the rows of a statement. They can be read any number of times, and outlive the database."""

    def __init__(self, columns: list[str], stream: bytes, changes: dict[str, Any]) -> None:
        self.columns = columns
        self.notices: list[str] = changes.get("Notices") or []
        self._changes = changes
        self._table = pa.ipc.RecordBatchStreamReader(pa.BufferReader(stream), options=_READING).read_all() if stream else pa.table({})
        width = len(columns)
        self._twins = {self._table.field(i).name: i for i in range(width, self._table.num_columns)}

    @property
    def counters(self) -> Counters:
        return Counters._from_reply(self._changes)

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __iter__(self) -> Iterator[Row]:
        make = _row_class(tuple(self.columns))
        for batch in self._table.to_batches():
            yield from map(make, zip(*[self._values(batch, i) for i in range(len(self.columns))]))

    def column(self, column: str | int = 0) -> list[Any]:
        """The values of one column, by its name or its place."""
        place = self.columns.index(column) if isinstance(column, str) else range(len(self.columns))[column]
        values = []
        for batch in self._table.to_batches():
            values += self._values(batch, place)
        return values

    def value(self) -> Any:
        """The only value of a result that has one row and one column."""
        if len(self) != 1 or len(self.columns) != 1:
            raise ArgumentError(f"value() needs one row of one column, and the result has {len(self)} of {len(self.columns)}")
        return self.column()[0]

    def _values(self, batch: pa.RecordBatch, place: int) -> list[Any]:
        twin = self._twins.get(self.columns[place])
        values = _to_list(batch.column(place if twin is None else twin))
        return values if twin is None else tagged.decode(f"[{','.join(values)}]")

    def arrow(self) -> pa.Table:
        """The rows as a table of Arrow. Nodes are structs, and a column of mixed kinds is JSON text."""
        return self._table.select(range(len(self.columns)))

    def pl(self) -> "polars.DataFrame":
        """The rows as a frame of Polars, typed as in arrow()."""
        import polars

        return polars.DataFrame(self.arrow())

    def df(self) -> "pandas.DataFrame":
        """The rows as a frame of pandas. Lists, maps, nodes and columns of mixed kinds hold Python's values."""
        import pandas

        nullable = {pa.int64(): pandas.Int64Dtype(), pa.bool_(): pandas.BooleanDtype()}
        series = {}
        for name, column in zip(self.columns, self._table.columns):
            if pa.types.is_nested(column.type) or name in self._twins and pa.types.is_string(column.type):
                series[name] = pandas.Series(self.column(name), dtype=object)
            else:
                series[name] = column.to_pandas(types_mapper=nullable.get if column.null_count else None)
        return pandas.DataFrame(series)  # which copies, so that the frame can be changed

    def __repr__(self) -> str:
        if not self.columns:
            return repr(self.counters)
        shown = 10
        lines = [repr(row) for row in islice(self, shown)]
        if len(self) > shown:
            lines.append(f"and {len(self) - shown:,} more")
        return "\n".join(lines) or "no rows"
