"""Parameters and results."""

import math
import pickle
import uuid
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cgdb

PARIS = ZoneInfo("Europe/Paris")
NOON = datetime.fromisoformat("2024-07-01T12:00:00.000001")
VALUES = [
    None, True, 0, -(2**63), 2**63 - 1, 1.0, 1e300, 5e-324, math.inf, "", "1", "é\0\N{SNOWMAN}\U0001f600'\"\\",
    [], [1, 2.0, "a", None], [[1], []], {}, {"a": None}, {"$date": "soon"}, {"$a": 1, "b": {"$map": []}},
    date(1, 1, 1), date(2024, 2, 29), time(1, 2, 3, 4), time(1, tzinfo=timezone(timedelta(hours=5, minutes=30))),
    NOON, NOON.replace(tzinfo=UTC), NOON.replace(tzinfo=PARIS), NOON.replace(tzinfo=timezone(timedelta(minutes=-210))),
    datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=PARIS), timedelta(days=-3, microseconds=1), cgdb.Duration(months=1, days=2, nanoseconds=3),
]


def same(a, b):
    if isinstance(a, datetime | time):
        return type(a) is type(b) and a.isoformat() == b.isoformat()
    return repr(a) == repr(b)


@pytest.mark.parametrize("value", VALUES, ids=ascii)
def test_a_value_comes_back_as_it_went(db, value):
    assert same(db.query("RETURN $v", v=value).value(), value)


def test_a_column_of_all_kinds_keeps_each(db):
    result = db.query("UNWIND $all AS v RETURN v", {"all": VALUES})
    for got in (result.column("v"), [row.v for row in result], result.df()["v"].tolist()):
        assert len(got) == len(VALUES) and all(map(same, got, VALUES))


@pytest.mark.parametrize(("given", "spelt"), [
    (np.int32(3), "3"), (np.uint64(3), "3"), (np.float32(0.5), "0.5"), (np.longdouble(2), "2.0"), (np.bool_(True), "true"),
    (np.str_("a"), "'a'"), (np.array([[1, 2]]), "[[1, 2]]"), (pd.NA, "null"), (pd.NaT, "null"), (np.datetime64("NaT", "s"), "null"),
    (np.datetime64("2024-01-02"), "date('2024-01-02')"), (np.datetime64("2024-03"), "date('2024-03-01')"),
    (np.array(["2024-01-02T03:04:05.000000006"], "M8[ns]"), "[localdatetime('2024-01-02T03:04:05.000000006')]"),
    (pd.Timestamp("2024-01-02 03:04:05.000000006Z"), "datetime('2024-01-02T03:04:05.000000006Z')"),
    (np.timedelta64(-1500, "ms"), "duration('PT-1.5S')"), (pd.Timedelta(-1, "ns"), "duration({nanoseconds: -1})"),
    (pd.Series(["a", None]), "['a', null]"), (pd.Index([1]), "[1]"), (pl.Series([1, None]), "[1, null]"),
    (pa.chunked_array([[1], [2]]), "[1, 2]"), ((1, {2}, range(1)), "[1, [2], [0]]"), (Decimal("1.25"), "1.25"),
    (uuid.UUID(int=1), "'00000000-0000-0000-0000-000000000001'"),
], ids=ascii)
def test_other_libraries_values_are_parameters(db, given, spelt):
    [(got, expected)] = db.query(f"RETURN $v, {spelt}", params={"v": given})
    assert same(got, expected)


@pytest.mark.parametrize("given", [b"x", object(), {1: 2}, 2**63, [np.uint64(2**63)], 1j, [pd.DataFrame()], pd.DataFrame([[1, 2]], columns=["a", "a"]), "\udc80"], ids=ascii)
def test_a_value_with_no_type_is_refused(db, given):
    with pytest.raises(cgdb.ArgumentError, match=r"\$v"):
        db.query("RETURN $v", v=given)


def test_what_python_has_no_room_for(db):
    assert math.isnan(db.query("RETURN $v", v=math.nan).value())
    assert db.query("RETURN date('+10000-01-01')").value() == "+10000-01-01"
    fine = "datetime('2024-07-01T12:00:00.123456789[Europe/Paris]')"
    moment = db.query(f"RETURN {fine}").value()
    assert (moment.microsecond, moment.nanosecond, moment.tzinfo) == (123456, 789, PARIS)
    assert db.query(f"RETURN $t = {fine}", t=moment).value() is True


def test_nodes_relationships_and_paths(db):
    [(a, r, b, p)] = result = db.query("CREATE p = (a:A {id: 'x', on: date('2024-01-02')})-[r:T {w: 1}]->(b) RETURN a, r, b, p")
    assert (a.labels, a["id"], a["on"], b.properties) == (["A"], "x", date(2024, 1, 2), {})
    assert (r.source, r.target, r.type, r["w"]) == (a.id, b.id, "T", 1)
    assert p == cgdb.Path((a, b), (r,)) and len({a, a, r, p}) == 3
    assert result.counters == cgdb.Counters(nodes_created=2, relationships_created=1, properties_set=3, labels_added=1)
    assert result.df()["a"][0] == a and result.pl()["r"][0]["type"] == "T"
    assert db.query("RETURN startNode($r) = $a", r=r, a=a).value() is True


def test_rows_are_tuples_with_names(db):
    [row] = db.query("RETURN 1 AS count, 2 AS `n.id`")
    assert row == (1, 2) and (row.count, row["n.id"], row[-1]) == (1, 2, 2)
    assert dict(pickle.loads(pickle.dumps(row))) == {"count": 1, "n.id": 2}


def test_frames_keep_large_integers_beside_nulls_and_can_be_changed(db):
    result = db.query("UNWIND [9007199254740993, null] AS i RETURN i, i > 0 AS b, 1 AS one, [i] AS list, $t AS t", t=NOON.replace(tzinfo=PARIS))
    frame = result.df()
    assert frame["i"][0] == result.pl()["i"][0] == result.arrow()["i"][0].as_py() == 2**53 + 1
    assert [str(t) for t in frame.dtypes] == ["Int64", "boolean", "int64", "object", "datetime64[us, Europe/Paris]"]
    assert frame["list"].tolist() == [[2**53 + 1], [None]]
    frame.loc[0, "one"] = 5
    assert result.column("one") == [1, 1]


def test_results_without_rows_or_columns(db):
    none, write = db.query("UNWIND [] AS i RETURN i"), db.query("CREATE ()")
    assert list(none) == list(write) == []
    assert list(none.df().columns) == none.pl().columns == none.arrow().column_names == ["i"]
    assert write.df().empty and write.pl().is_empty() and repr(write) == "Counters(nodes_created=1)"


def test_the_last_of_many_rows_can_be_of_another_kind(db):
    result = db.query("UNWIND range(1, 200000) AS i RETURN i, CASE i WHEN 200000 THEN 'end' ELSE i END AS v")
    assert result.column("v") == [*range(1, 200000), "end"]
    assert result.df()["i"].sum() == 200000 * 200001 // 2


def test_errors_have_a_class_a_place_and_a_hint(db):
    with pytest.raises(cgdb.QuerySyntaxError) as caught:
        db.query("WITH 1 AS total\nRETURN totel")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.position.line, error.position.column, error.detail) == (2, 8, "UndefinedVariable")
    assert "total" in error.hint and "^" in str(error)
    for statement, kind in [("RETURN 1 / 0", cgdb.QueryArithmeticError), ("RETURN $x", cgdb.ParameterMissing), ("CALL no()", cgdb.ProcedureError)]:
        with pytest.raises(kind):
            db.query(statement)


def test_notices_are_warnings_at_the_callers_line(db):
    db.query("CREATE (:Person)")
    with pytest.warns(cgdb.Notice, match="Person") as seen:
        result = db.query("MATCH (n:Persn) RETURN n")
    assert seen[0].filename == __file__ and result.notices == [str(seen[0].message)]
