"""Queries through the Go API beside LadybugDB, with the same labels in both and the answers compared."""

import json
import math
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Bench, run
from suites.database import WRITE, peer_import
from suites.files import write_payments


@dataclass
class Query:
    name: str
    least: float  # the target ratio
    runs: int
    statement: str
    ladybug: str | None = None  # where its dialect differs

    def job(self, statement: str, node: Callable[[int], object]) -> dict:
        """Each run gets other nodes. Both sides make all the runs once before they are timed."""
        params = [{"id": node(i), "other": node(i + 1), "c": i} for i in range(self.runs)]
        params = [{name: given for name, given in each.items() if f"${name}" in statement} for each in params]
        return {"name": self.name, "statement": statement, "params": params, "warm": True}


CORE = [
    Query("community sizes", 2, 5, "MATCH (n:Node) RETURN n.community AS c, count(*) AS size ORDER BY size DESC, c LIMIT 3"),
    Query("cut edges", 2, 2, "MATCH (a:Node)-[:EDGE]->(b:Node) WHERE a.community <> b.community RETURN count(*) AS cut"),
    Query("top degrees", 2, 2, "MATCH (a:Node)-[:EDGE]-() RETURN a.id AS id, count(*) AS d ORDER BY d DESC, id LIMIT 3"),
    Query("lookup", 10, 10_000, "MATCH (n:Node {id: $id}) RETURN n.community AS c"),
    Query("one hop", 10, 2000, "MATCH (:Node {id: $id})-[:EDGE]-(m) RETURN count(m) AS k"),
    Query("two hops", 10, 500, "MATCH (a:Node {id: $id})-[:EDGE]-()-[:EDGE]-(m) WHERE m <> a RETURN count(DISTINCT m) AS k"),
]
# It comes after all the runs of the reads, which would otherwise read labels that it had left stale.
INSERT = Query("synced insert", 2, 1000, "MATCH (a:Node {id: $id}), (b:Node {id: $other}) CREATE (a)-[:EDGE]->(b)")

# On text ids, with a weight and a time on each edge.
ANALYST = [
    Query("an account's largest payments", 2, 50,
          "MATCH (:Node {id: $id})-[r:EDGE]-(b) RETURN b.id AS id, r.weight AS w ORDER BY w DESC, id LIMIT 5"),
    Query("ids that contain a text", 2, 3, "MATCH (n:Node) WHERE n.id CONTAINS 'abc' RETURN count(*) AS k"),
    Query("ids with a prefix", 2, 5, "MATCH (n:Node) WHERE n.id STARTS WITH 'acct-00f' RETURN n.id AS id ORDER BY id LIMIT 10"),
    Query("large recent payments", 2, 2, "MATCH ()-[r:EDGE]->() WHERE r.weight > 490 AND r.time >= 1690000000 RETURN count(*) AS k"),
    Query("largest payments", 2, 2,
          "MATCH (a:Node)-[r:EDGE]->(b:Node) RETURN a.id AS x, b.id AS y, r.weight AS w ORDER BY w DESC, x, y LIMIT 10"),
    Query("top senders", 2, 2, "MATCH (a:Node)-[r:EDGE]->() RETURN a.id AS id, sum(r.weight) AS total ORDER BY total DESC, id LIMIT 10"),
    Query("flows between communities", 2, 1,
          "MATCH (a:Node)-[r:EDGE]->(b:Node) WHERE a.community <> b.community "
          "RETURN a.community AS x, b.community AS y, sum(r.weight) AS total ORDER BY total DESC, x, y LIMIT 10"),
    Query("members of a community", 2, 20, "MATCH (n:Node) WHERE n.community = $c RETURN n.id AS id ORDER BY id LIMIT 100"),
    Query("a community's brokers", 2, 5,
          "MATCH (a:Node)-[:EDGE]-(b:Node) WHERE a.community = $c AND b.community <> $c "
          "RETURN a.id AS id, count(DISTINCT b.community) AS k ORDER BY k DESC, id LIMIT 5"),
    Query("friends of friends", 2, 100,
          "MATCH (a:Node {id: $id})-[:EDGE]-(b)-[:EDGE]-(c) WHERE c <> a AND NOT EXISTS { MATCH (a)-[:EDGE]-(c) } "
          "RETURN c.id AS id, count(*) AS k ORDER BY k DESC, id LIMIT 5"),
    Query("triangles at an account", 2, 5, "MATCH (a:Node {id: $id})-[:EDGE]-(b)-[:EDGE]-(c)-[:EDGE]-(a) RETURN count(*) AS k"),
    Query("all triangles", 2, 1, "MATCH (a:Node)-[:EDGE]->(b:Node)-[:EDGE]->(c:Node), (a)-[:EDGE]->(c) RETURN count(*) AS k"),
    Query("within three hops", 2, 5, "MATCH (a:Node {id: $id})-[:EDGE*1..3]-(m) WHERE m <> a RETURN count(DISTINCT m) AS k"),
    Query("shortest path", 2, 5,
          "MATCH p = shortestPath((a:Node {id: $id})-[:EDGE*..10]-(b:Node {id: $other})) RETURN length(p) AS k",
          ladybug="MATCH p = (a:Node {id: $id})-[:EDGE* SHORTEST 1..10]-(b:Node {id: $other}) RETURN length(p) AS k"),
]

# On integer ids.
NUMERIC = [
    Query("arithmetic on every id", 2, 20, "MATCH (n:Node) WHERE n.id % 1000 = 1 RETURN count(*) AS k"),
    Query("a range over most ids", 2, 20, "MATCH (n:Node) WHERE n.id > 1000 RETURN count(*) AS k"),
]


def timequery(bench: Bench) -> Path:
    binary = bench.scratch / "timequery"
    if not binary.exists():
        subprocess.run(["go", "build", "-o", binary, "./bench/timequery"], cwd=HERE.parent, check=True)
    return binary


def write_jobs(bench: Bench, jobs: list[dict]) -> Path:
    path = bench.scratch / "jobs.json"
    path.write_text(json.dumps(jobs))
    return path


def agree(ours, theirs) -> bool:
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return math.isclose(ours, theirs, rel_tol=1e-12) if isinstance(ours, (int, float)) else ours == theirs


def share_labels(bench: Bench, database: Path, ladybug: Path) -> None:
    bench.query(database, WRITE)
    labels = bench.scratch / "labels.csv"
    labels.write_text(bench.cgdb(database, "--format=csv", "-c", "MATCH (n) RETURN n.id AS name, n.community AS label").output)
    bench.ladybug("labels", ladybug, labels)


def race(bench: Bench, graph_name: str, database: Path, ladybug: Path, queries: list[Query], ids: list) -> None:
    if any("community" in query.statement for query in queries):
        share_labels(bench, database, ladybug)

    def node(i: int):
        return ids[i * 7919 % len(ids)]

    ours, theirs = [], []
    for _ in range(bench.repeats):
        ours.append(run(timequery(bench), database, write_jobs(bench, [q.job(q.statement, node) for q in queries])).rows())
        theirs.append(bench.ladybug("time", ladybug, write_jobs(bench, [q.job(q.ladybug or q.statement, node) for q in queries])).rows())

    report = bench.report
    report.table("Graph", "Query", "cgdb, ms", "LadybugDB, ms", "Ratio", "Target", "Answers")
    for i, query in enumerate(queries):
        our_time, their_time = (statistics.median(each[i]["seconds"] for each in side) for side in (ours, theirs))
        report.row(graph_name, query.name, our_time * 1000, their_time * 1000,
                   *report.speedup(f"{graph_name} {query.name}", their_time / our_time, query.least),
                   report.check(f"{graph_name} {query.name}", agree(ours[0][i]["rows"], theirs[0][i]["rows"]), "equal"))


def core(bench: Bench) -> None:
    for graph in bench.graphs(["lfr-1m"]):
        database, ladybug = bench.copy(graph), peer_import(bench, bench.ladybug, graph)[0]
        for queries in (CORE, [INSERT]):
            race(bench, graph.name, database, ladybug, queries, list(range(graph.n)))


def analyst(bench: Bench) -> None:
    edges, nodes = bench.scratch / "payments.csv", bench.scratch / "accounts.csv"
    for graph in bench.graphs(["lfr-1m"]):
        write_payments(graph, edges, nodes)
        database, ladybug = bench.empty("payments.db"), bench.empty("ladybug")
        bench.cgdb("import", database, edges)
        ladybug.mkdir()
        bench.ladybug("payments", ladybug, nodes, edges)
        edges.unlink()
        race(bench, graph.name, database, ladybug, ANALYST, nodes.read_text().split())
        race(bench, graph.name, bench.copy(graph), peer_import(bench, bench.ladybug, graph)[0], NUMERIC, list(range(graph.n)))


def merge(bench: Bench) -> None:
    """One statement that merges edges and their ends. If time is linear, ten times the edges take ten times as long."""
    statement = "UNWIND $rows AS r MERGE (a:Node {id: r.a}) MERGE (b:Node {id: r.b}) MERGE (a)-[:EDGE]->(b)"
    report, ends = bench.report, bench.library.get("lfr-100k").ends

    def seconds(edges: int, constrained: bool) -> float:
        database = bench.empty("merge.db")
        if constrained:
            bench.query(database, "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE")
        rows = [{"a": a, "b": b} for a, b in ends[:: len(ends) // edges][:edges].tolist()]
        jobs = write_jobs(bench, [{"statement": statement, "params": [{"rows": rows}]}])
        return run(timequery(bench), database, jobs).rows()[0]["seconds"]

    report.table("Index on id", "10,000 edges, s", "100,000, s", "1,000,000, s", "Target")
    for constrained in (True, False):
        times = [bench.median(lambda: seconds(edges, constrained)) for edges in (10_000, 100_000, 1_000_000)]
        linear = times[1] < 20 * times[0] and times[2] < 20 * times[1]
        report.row("yes" if constrained else "no", *times, report.check(f"index {constrained}", linear, "under 20x a step"))


SUITES = {"queries": core, "analyst-queries": analyst, "merge": merge}
