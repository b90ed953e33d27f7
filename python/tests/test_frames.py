"""Frames as people have them, as imports and as parameters."""

import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cgdb


def edges(db):
    return sorted(map(tuple, db.query("MATCH (a)-[r]->(b) RETURN a.id, b.id, properties(r)")), key=repr)


def nodes(db):
    return sorted(db.query("MATCH (n) RETURN properties(n)").column(), key=repr)


@pytest.mark.parametrize("kind", ["int8", "int32", "uint16", "uint32", "uint64", "float32", "float64", "Int64", "category", "object", "int64[pyarrow]"])
def test_numbers_of_any_type_are_the_same_ids(db, kind):
    db.import_edges(pd.DataFrame({"a": pd.Series([1, 2], dtype=kind), "b": [2, 3]}))
    assert repr(edges(db)) == "[(1, 2, {}), (2, 3, {})]"


TEXTS = {"source": ["7", "a name of more than twelve bytes"], "target": ["a name of more than twelve bytes", "é"]}


@pytest.mark.parametrize("frame", [
    *(pd.DataFrame(TEXTS, dtype=kind) for kind in ["object", "string", "category"]),
    pl.DataFrame(TEXTS), pl.DataFrame(TEXTS).cast(pl.Categorical), pl.LazyFrame(TEXTS),
    pl.DataFrame({name: pl.Series(ids, dtype=pl.Object) for name, ids in TEXTS.items()}),
    *(pa.table({name: pa.array(ids, kind) for name, ids in TEXTS.items()}) for kind in [pa.large_string(), pa.string_view()]),
    pa.table({name: pa.chunked_array([pa.array([i]).dictionary_encode() for i in ids]) for name, ids in TEXTS.items()}),
    pa.table({name: pa.chunked_array([["x", ids[0]], [], [ids[1]]]) for name, ids in TEXTS.items()}).slice(1),
    pa.record_batch(TEXTS), pd.DataFrame(TEXTS).set_index(["source", "target"]),
])
def test_text_of_any_type_is_the_same_ids(db, frame):
    db.import_edges(frame)
    assert edges(db) == [(a, b, {}) for a, b in zip(*TEXTS.values())]
    assert db.query("RETURN [row IN $rows | row.target]", rows=frame).value() == TEXTS["target"]


MOMENT = datetime(2024, 7, 1, 12, 0, 1, tzinfo=ZoneInfo("Asia/Kolkata"))
TYPED = [
    (True, pa.bool_()), (-3, pa.int16()), (0.5, pa.float32()), ("é", pa.string()), (date(1969, 1, 2), pa.date32()), (date(1969, 1, 2), pa.date64()),
    (time(1, 2, 3), pa.time32("s")), (time(1, 2, 3, 4), pa.time64("ns")), (MOMENT, pa.timestamp("s", "Asia/Kolkata")),
    (MOMENT.astimezone(UTC), pa.timestamp("ns", "UTC")), (MOMENT.replace(year=1900, tzinfo=None), pa.timestamp("ms")),
    (timedelta(days=-3, milliseconds=1), pa.duration("ms")), ([[1], []], pa.large_list(pa.list_(pa.uint8()))), (["a", "b"], pa.list_(pa.string(), 2)),
]


@pytest.mark.parametrize(("value", "kind"), TYPED, ids=str)
def test_a_value_in_a_frame_equals_itself_as_a_parameter(db, value, kind):
    table = pa.table({"id": [0, 1, 2], "v": pa.array([None, None, value], kind)}).slice(1)
    db.import_nodes(table)
    assert nodes(db) == [{"id": 1}, {"id": 2, "v": value}]
    assert db.query("MATCH (n {id: 2}) RETURN [n.v = $v, $rows[1].v = $v, $rows[0].v]", v=value, rows=table).value() == [True, True, None]


def test_a_frame_a_feather_file_and_a_parquet_file_import_alike(tmp_path):
    others = [
        (Decimal("-12.50"), pa.decimal128(9, 2)), (Decimal(10**30), pa.decimal256(40, 0)), (2**64 - 1, pa.uint64()), (b"\0\xff", pa.binary()),
        ({"x": 1, "y": {"z": "a"}}, None), ([{"k": 1}], None), ([("k", 2)], pa.map_(pa.string(), pa.int8())), (None, pa.null()),
        (uuid.UUID(int=5).bytes, pa.uuid()), (np.float16(1.5), pa.float16()),
    ]
    table = pa.table({"id": [1, 2]} | {f"c{i}": pa.array([value, None], kind) for i, (value, kind) in enumerate(TYPED + others)})
    pq.write_table(table, tmp_path / "t.parquet")
    with pa.ipc.new_file(tmp_path / "t.feather", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as file:
        file.write_table(table)
    found = []
    for source in (tmp_path / "t.parquet", tmp_path / "t.feather", table):
        with cgdb.connect() as db:
            db.import_nodes(source)
            found.append(nodes(db))
    assert found[0] == found[1] == found[2] and max(map(len, found[0])) == table.num_columns


def test_what_pandas_calls_missing_is_no_property(db):
    frame = pd.DataFrame({
        "id": [1, 2], "f": [0.5, np.nan], "i": pd.array([2**53 + 1, None], "Int64"), "o": pd.Series(["a", np.nan], dtype=object),
        "t": pd.to_datetime(["2024-01-02", None]), "c": pd.Categorical(["x", None]), "sparse": pd.arrays.SparseArray([1.0, np.nan]),
        "month": pd.PeriodIndex(["2024-01", None], freq="M"), "band": pd.cut([1, np.nan], [0, 5]),
    })
    db.import_nodes(frame)
    assert sorted(nodes(db), key=len) == [{"id": 2}, {
        "id": 1, "f": 0.5, "i": 2**53 + 1, "o": "a", "t": datetime.fromisoformat("2024-01-02"), "c": "x", "sparse": 1.0, "month": "2024-01", "band": "(0.0, 5.0]",
    }]


def test_a_column_of_mixed_objects_keeps_each(db):
    mixed = [1, "a", None, True, date(2024, 1, 2), MOMENT, MOMENT.replace(tzinfo=None), [1]] * 20000
    frame = pd.DataFrame({"id": range(len(mixed)), "v": pd.Series(mixed, dtype=object)})
    db.import_nodes(frame)
    assert repr(db.query("MATCH (n) WHERE n.id >= 159992 RETURN n.v ORDER BY n.id").column()) == repr(mixed[:8])
    assert db.query("UNWIND $rows[-8..] AS row RETURN row.v", rows=frame).column() == mixed[:8]


@pytest.mark.parametrize("value", [
    [1, "a"], [date(2024, 1, 2), MOMENT], time(1, tzinfo=UTC), pd.Timestamp(1), cgdb.Duration(months=1), uuid.UUID(int=1), [[1.5], []], {1},
], ids=repr)
def test_objects_that_arrow_would_change_arrive_as_they_are(db, value):
    frame = pd.DataFrame({"id": [1, 2], "v": pd.Series([value, None], dtype=object)})
    db.import_nodes(frame)
    assert db.query("MATCH (n {id: 1}) RETURN [n.v = $v, $rows[0].v = $v, $rows[1].v]", v=value, rows=frame).value() == [True, True, None]


def test_maps_among_other_objects_are_stored_as_json(db):
    db.import_nodes(pd.DataFrame({"id": [1, 2, 3], "v": [{"a": 1}, [{"a": "x"}], 5]}))
    assert db.query("MATCH (n) RETURN n.v ORDER BY n.id").column() == ['{"a": 1}', '[{"a": "x"}]', 5]


def test_columns_that_are_numbers_are_names_and_not_places(db):
    db.import_edges(pd.DataFrame([[9, 1, 2]]), source=1, target=2, weight=0)
    assert edges(db) == [(1, 2, {"weight": 9})]
    with pytest.raises(cgdb.ArgumentError, match="names no column"):
        db.import_edges(pd.DataFrame({"t": [9], "a": [1], "b": [2]}), source=1, target=2)


def test_an_index_counts_unless_it_is_row_numbers(db):
    frame = pd.DataFrame({"a": [1, 1, 2], "b": [2, 2, 3], "x": [1, 2, 4]})
    db.import_edges(frame.groupby(["a", "b"]).agg({"x": ["sum"]}))
    db.import_edges(frame[frame.x > 2])
    assert edges(db) == [(1, 2, {"x_sum": 3}), (2, 3, {"x": 4}), (2, 3, {"x_sum": 4})]
    db.import_nodes(pd.DataFrame({"age": [30]}, index=["ann"]))
    assert {"id": "ann", "age": 30} in nodes(db)


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame(columns=["source", "target"]), pl.DataFrame(schema={"a": pl.Int64, "b": pl.Int64})])
def test_an_empty_frame_adds_nothing(db, frame):
    assert db.import_edges(frame).relationships == 0
    assert db.query("RETURN $rows", rows=frame).value() == []


def test_a_large_frame_arrives_whole(db):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.integers(1000, size=(300_000, 3)), columns=["source", "target", "weight"])
    db.import_edges(frame)
    assert db.query("MATCH (a)-[r]->(b) RETURN sum(a.id * r.weight - b.id)").value() == (frame.source * frame.weight - frame.target).sum()


def test_import_takes_the_commands_options(db):
    frame = pd.DataFrame({"user": [1, 1], "film": [1, 1], "stars": [3, 5], "zip": [10, 10]})
    summary = db.import_edges(frame, "user", "film", source_label="User", target_label="Film", type="RATED", weight="stars", text="zip", merge=True)
    assert (summary.nodes, summary.relationships, summary.repeats) == (2, 1, 1)
    assert db.query("MATCH (:User)-[r:RATED]->(:Film) RETURN properties(r)").value() == {"weight": 5, "zip": "10"}
    with pytest.raises(cgdb.ArgumentError, match="wieght"):
        db.import_edges(frame, wieght="stars")


def test_a_bad_row_changes_nothing_unless_it_is_skipped(db):
    frame = pd.DataFrame({"source": [1, 2, 3], "target": [2, None, 1]})
    with pytest.raises(cgdb.InputError, match="the frame: row 2 has no target"):
        db.import_edges(frame)
    assert db.schema().nodes == 0
    with pytest.warns(cgdb.Notice, match="skipped"):
        assert db.import_edges(frame, skip_bad_rows=True).skipped_rows == 1
    assert edges(db) == [(1, 2, {}), (3, 1, {})]


@pytest.mark.parametrize(("columns", "options", "hint"), [
    ({"source": ["NA"], "target": ["FR"]}, {}, r"use keep_ids=\['NA'\]"),
    ({"first col": ["a", "b"], "p": ["b", "c"], "q": ["c", "a"], "r": ["a", "c"]}, {}, r"as in source=.* target='\w'"),
    ({"a": [1], "b": [2]}, {"source": "c"}, 'source= names the column "c"'),
    ({"a": [0, 1], "b": [1, 0]}, {"matrix": True}, "matrix=True reads"),
    ({"a": [2.0**60], "b": [2]}, {}, "lost its last digits"),
    ({"a": [1], "b": [2], "c": [object()]}, {}, "the column 'c' cannot be converted"),
])
def test_messages_speak_of_arguments_and_not_of_flags(db, columns, options, hint):
    with pytest.raises(cgdb.Error, match=hint) as caught:
        db.import_edges(pd.DataFrame(columns), **options)
    assert "--" not in str(caught.value)
