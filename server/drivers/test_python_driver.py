"""Neo4j's Python driver against cgdb. TestOtherDrivers, in package server, starts the servers and runs this."""

import datetime
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest
import pytz
from neo4j import exceptions
from neo4j.spatial import CartesianPoint
from neo4j.time import Date, DateTime, Duration, Time

PLAIN = os.environ["CGDB_PLAIN_ADDRESS"]
SECURE = os.environ["CGDB_SECURE_ADDRESS"]  # with TLS, a folder of files and a short idle time-out
WRITER = ("cgdb", os.environ["CGDB_PASSWORD"])
READER = ("cgdb", os.environ["CGDB_READ_PASSWORD"])


def connect(uri, auth=WRITER):
    return neo4j.GraphDatabase.driver(uri, auth=auth)


@pytest.fixture(params=["bolt", "neo4j"])
def driver(request):
    with connect(f"{request.param}://{PLAIN}") as opened:
        opened.execute_query("MATCH (n) DETACH DELETE n")
        yield opened


def row(driver, statement, **params):
    (record,) = driver.execute_query(statement, params).records
    return record.values()


def nodes(driver):
    return row(driver, "MATCH (n) RETURN count(n)")[0]


@pytest.mark.parametrize("uri", [f"bolt://{PLAIN}", f"neo4j://{PLAIN}", f"bolt+ssc://{SECURE}", f"neo4j+ssc://{SECURE}"])
def test_connects(uri):
    with connect(uri) as driver:
        driver.verify_connectivity()
        assert driver.verify_authentication()
        assert not driver.verify_authentication(("cgdb", "wrong"))
        assert driver.get_server_info().protocol_version == (5, 4)
        assert driver.execute_query("CALL dbms.components()", database_="neo4j").keys == ["name", "versions", "edition"]
        with pytest.raises(exceptions.ClientError, match="no database named"):
            driver.execute_query("RETURN 1", database_="other")


def test_values(driver):
    paris = pytz.timezone("Europe/Paris")
    for literal, value in {
        "true": True,
        "-9223372036854775808": -(2**63),
        "-1.0 / 0.0": -math.inf,
        "'é🙂'": "é🙂",
        "[1, [2.5, {a: 'b'}]]": [1, [2.5, {"a": "b"}]],
        "date('1969-12-31')": Date(1969, 12, 31),
        "localtime('23:59:59.999999999')": Time(23, 59, 59, 999_999_999),
        "time('01:02:03.000000004-05:30')": Time(1, 2, 3, 4, pytz.FixedOffset(-330)),
        "localdatetime('1969-12-31T23:59:59.000000001')": DateTime(1969, 12, 31, 23, 59, 59, 1),
        "datetime('2024-01-02T03:04:05.000000006+01:00')": DateTime(2024, 1, 2, 3, 4, 5, 6, pytz.FixedOffset(60)),
        "datetime('2024-07-01T12:00:00.000000001[Europe/Paris]')": paris.localize(DateTime(2024, 7, 1, 12, 0, 0, 1)),
        "datetime('2024-01-02T03:04Z')": datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.UTC),
        "datetime('2024-01-02T03:05Z')": datetime.datetime(2024, 1, 2, 3, 5, tzinfo=pytz.UTC),
        "duration('P14M3DT4.000000005S')": Duration(months=14, days=3, seconds=4, nanoseconds=5),
    }.items():
        assert row(driver, f"RETURN {literal} AS given, $v = {literal} AS taken", v=value) == [value, True], literal
    long = "x" * 200_000
    assert row(driver, "RETURN $v, $nothing", v=long, nothing=None) == [long, None]
    for unsupported, name in [(b"abc", "bytes"), (CartesianPoint((1, 2)), "points")]:
        with pytest.raises(exceptions.CypherTypeError, match=f"no type for {name}"):
            row(driver, "RETURN $v", v=unsupported)


def test_graphs(driver):
    a, r, path, element_id = row(
        driver, "CREATE p = (a:A:B {name: 'Ann'})-[r:R {w: 2}]->({name: 'Bo'})<-[:S]-({name: 'Cy'})-[:T]->(a) RETURN a, r, p, elementId(a)")
    assert (a.labels, dict(a), a.element_id) == ({"A", "B"}, {"name": "Ann"}, element_id)
    assert (r.type, dict(r), r.start_node) == ("R", {"w": 2}, a)
    assert [node["name"] for node in path.nodes] == ["Ann", "Bo", "Cy", "Ann"]
    assert [(step.start_node["name"], step.end_node["name"]) for step in path] == [("Ann", "Bo"), ("Cy", "Bo"), ("Cy", "Ann")]


def test_streams(driver):
    with driver.session(fetch_size=7) as session:
        endless = session.run("UNWIND range(0, 99999) AS a UNWIND range(0, 99999) AS b RETURN a * 100000 + b")
        assert [record[0] for record in endless.fetch(100)] == list(range(100))
        endless.consume()
        with session.begin_transaction() as tx:
            up, down = tx.run("UNWIND range(1, 50) AS i RETURN i"), tx.run("UNWIND range(50, 1, -1) AS i RETURN i")
            assert [a[0] + b[0] for a, b in zip(up, down, strict=True)] == [51] * 50
        with pytest.raises(exceptions.ClientError, match="zero"):
            list(session.run("UNWIND range(100, 0, -1) AS i RETURN 1 / i"))


def test_transactions(driver):
    with driver.session() as session:
        tx = session.begin_transaction()
        tx.run("CREATE ()").consume()
        assert nodes(driver) == 0  # which does not wait for the open writer
        tx.rollback()
        counters = session.execute_write(lambda tx: tx.run("CREATE (:Counter {n: 0})").consume().counters)
        assert (counters.nodes_created, counters.labels_added, counters.properties_set, nodes(driver)) == (1, 1, 1, 1)
        bookmarks = session.last_bookmarks()
        assert bookmarks
        session.run("UNWIND range(1, 10) AS i CALL (i) { CREATE () } IN TRANSACTIONS OF 3 ROWS").consume()
        assert nodes(driver) == 11

    def increment(_):
        with driver.session(bookmarks=bookmarks) as session:
            session.execute_write(
                lambda tx: tx.run("MATCH (c:Counter) SET c.n = $n + 1", n=tx.run("MATCH (c:Counter) RETURN c.n").single()[0]).consume())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(increment, range(20)))
    assert row(driver, "MATCH (c:Counter) RETURN c.n") == [20]


def test_communities(driver):
    edges = [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [2, 3]]
    driver.execute_query("UNWIND $edges AS e MERGE (a:N {id: e[0]}) MERGE (b:N {id: e[1]}) CREATE (a)-[:E]->(b)", edges=edges)
    driver.execute_query("CALL louvain.write('community')")
    groups = driver.execute_query("MATCH (n:N) RETURN n.community, collect(n.id) AS ids").records
    assert sorted(sorted(group["ids"]) for group in groups) == [[0, 1, 2], [3, 4, 5]]
    notices = driver.execute_query("MATCH (n:N) RETURN n.comunity").summary.gql_status_objects
    assert any("comunity" in notice.status_description for notice in notices)


def test_retries():
    with connect(f"neo4j+ssc://{SECURE}") as driver, driver.session() as session:
        attempts = []

        def work(tx):
            attempts.append(time.monotonic())
            tx.run("CREATE (:Retried {by: 'python'})").consume()
            if len(attempts) == 1:
                driver.execute_query("MERGE (:Other)")  # waits until the server has given up on the idle writer

        session.execute_write(work)
        assert len(attempts) > 1
        assert row(driver, "MATCH (n:Retried {by: 'python'}) RETURN count(n)") == [1]


def test_errors(driver):
    driver.execute_query("CREATE CONSTRAINT IF NOT EXISTS FOR (n:Unique) REQUIRE n.id IS UNIQUE")
    for statement, error in {
        "RETRUN 1": exceptions.CypherSyntaxError,
        "UNWIND ['a', 1] AS x RETURN x - 1": exceptions.CypherTypeError,
        "CREATE (:Unique {id: 1}), (:Unique {id: 1})": exceptions.ConstraintError,
    }.items():
        with pytest.raises(error) as raised:
            driver.execute_query(statement)
        assert not raised.value.is_retryable()
    with pytest.raises(exceptions.ClientError, match="read access mode"):
        driver.execute_query("CREATE ()", routing_="r")
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b WITH a + b AS c WHERE c < 0 RETURN c"
    with pytest.raises(exceptions.ClientError, match="time-out of 50ms"):
        driver.execute_query(neo4j.Query(endless, timeout=0.05))
    assert nodes(driver) == 0


@pytest.mark.parametrize("auth", [("cgdb", "wrong"), ("neo4j", WRITER[1]), None])
def test_wrong_password(auth):
    with connect(f"bolt://{PLAIN}", auth) as driver, pytest.raises(exceptions.AuthError):
        driver.verify_connectivity()


def test_read_password(driver):
    with connect(f"neo4j://{PLAIN}", READER) as reader:
        with pytest.raises(exceptions.Forbidden):
            reader.execute_query("CREATE ()")
        assert nodes(reader) == 0
    with pytest.raises(exceptions.Forbidden):
        driver.execute_query("CREATE ()", auth_=READER)


def test_load(driver):
    load = "LOAD CSV FROM $path AS row RETURN row"
    with pytest.raises(exceptions.ClientError, match="may not read files"):
        row(driver, load, path="inside.csv")
    with connect(f"bolt+ssc://{SECURE}") as allowed:
        assert row(allowed, load, path="inside.csv") == [["a", "b"]]
        with pytest.raises(exceptions.ClientError, match="outside the"):
            row(allowed, load, path="../outside.csv")
