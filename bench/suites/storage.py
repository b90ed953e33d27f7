"""Whether the cost of storage follows the bytes that are touched: large values, expiry, scattered writes and many keys."""

import json
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import HERE, Bench, run

EMBEDDINGS = 100_000
DAILY = 100_000
EXPIRE = "MATCH ()-[r:EDGE]->() WHERE r.day <= $round DELETE r"


def tool(bench: Bench, name: str) -> Path:
    if not (bench.scratch / name).exists():
        subprocess.run(["go", "build", "-o", bench.scratch / name, f"./bench/{name}"], cwd=HERE.parent, check=True)
    return bench.scratch / name


def rounds(bench: Bench, database: Path, count: int, *statements: str) -> list[dict]:
    """What each round of the statements cost, in one new process."""
    return run(tool(bench, "traffic"), database, count, *statements).rows()


def over(summary: Callable, costs: list[dict], figure: str, unit: float = 1) -> float:
    return summary(cost[figure] for cost in costs) / unit


def planted(bench: Bench, edges: int, nodes: int) -> Path:
    database = bench.empty("storage.db")
    with subprocess.Popen([tool(bench, "planted"), "-edges", str(edges), "-nodes", str(nodes)], stdout=subprocess.PIPE) as rows:
        subprocess.run([bench.binary, "import", database, "-"], stdin=rows.stdout, capture_output=True, check=True)
    return database


def add_edges(count: int, nodes: int, properties: str = "") -> str:
    return (f"UNWIND range(1, {count}) AS i WITH toInteger(rand() * {nodes}) AS s, toInteger(rand() * {nodes}) AS t "
            f"MATCH (a:Node {{id: s}}), (b:Node {{id: t}}) CREATE (a)-[:EDGE {properties}]->(b)")


def large_values(bench: Bench) -> None:
    """There are far more blocks than reads, so nearly every read is of one that the process has not loaded."""
    report, batch = bench.report, 2000
    report.table("Values", "First read, ms", "Later cold reads, ms", "KB allocated, at most", "Target", "KB written by an update", "Target")
    for name, value in [("embeddings of 1,536 floats", "[j IN range(1, 1536) | rand()]"),
                        ("texts of 1.5 KB", f"toString(rand()) + '{'word ' * 300}'")]:
        database = bench.empty("storage.db")
        bench.query(database, "CREATE CONSTRAINT FOR (n:Doc) REQUIRE n.id IS UNIQUE")
        rounds(bench, database, EMBEDDINGS // batch, f"UNWIND range(0, {batch - 1}) AS i CREATE (:Doc {{id: $round * {batch} + i, v: {value}}})")
        find = f"MATCH (n:Doc {{id: toInteger($draw * {EMBEDDINGS})}})"
        # Round 0 finds nothing and reads nothing: it pays for the parser and the plan.
        read = f"MATCH (n:Doc {{id: CASE WHEN $round > 0 THEN toInteger($draw * {EMBEDDINGS}) END}}) RETURN n.v"
        runs = [rounds(bench, database, 21, read)[1:] for _ in range(bench.repeats)]
        first = over(statistics.median, [reads[0] for reads in runs], "seconds", 1e-3)
        later = over(statistics.median, runs[-1][1:], "seconds", 1e-3)
        allocated = over(max, runs[-1], "allocated", 1e3)
        written = over(statistics.mean, rounds(bench, database, 2000, f"{find} SET n.v = {value}"), "written", 1e3)
        report.row(f"{EMBEDDINGS:,} {name}", first, later, allocated, report.check(f"reading {name}", first < 1 and allocated < 1000, "1 ms, 1 MB"),
                   written, report.check(f"updating {name}", written < 100, "100 KB"))


def expiry(bench: Bench) -> None:
    """The times are random, so each day's edges lie all over the store."""
    report = bench.report
    report.table("Edges", f"Deleting {DAILY:,} a day, ms", "Slowest day", "MB written a day", "Most", "MB of data", "On disk, at most", "Target")
    for edges, days in [(1_000_000, 5), (10_000_000, 20)]:
        database = planted(bench, edges, edges // 10)
        bench.query(database, f"MATCH ()-[r]->() SET r.day = toInteger(rand() * {edges // DAILY})")
        bench.query(database, "CREATE INDEX FOR ()-[r:EDGE]-() ON (r.day)")
        costs = rounds(bench, database, days, EXPIRE)
        copied = report.check("expiry", over(sum, costs, "vacuums") == 0, "no vacuum") if costs[0]["data"] > 64 << 20 else ""
        report.row(edges, over(statistics.mean, costs, "seconds", 1e-3), over(max, costs, "seconds", 1e-3),
                   over(statistics.mean, costs, "written", 1e6), over(max, costs, "written", 1e6),
                   costs[0]["data"] / 1e6, over(max, costs, "disk", 1e6), copied)


def turnover(bench: Bench) -> None:
    """A service that keeps ten rounds of edges."""
    report, nodes, each = bench.report, 10_000, 10_000
    database = bench.empty("storage.db")
    bench.query(database, f"CREATE INDEX FOR (n:Node) ON (n.id); CREATE INDEX FOR ()-[r:EDGE]-() ON (r.day); "
                          f"UNWIND range(0, {nodes - 1}) AS i CREATE (:Node {{id: i}})")
    costs = rounds(bench, database, 200, EXPIRE, add_edges(each, nodes, "{day: $round + 10}"))
    report.table(f"Adding and expiring {each:,} edges", "ms a round", "MB of data", "Target")
    early, late = costs[20:40], costs[-20:]
    steady = report.check("turnover", over(max, late, "data") < 1.1 * over(max, early, "data"), "no growth")
    for name, part, verdict in [("Rounds 21 to 40", early, ""), ("Rounds 181 to 200", late, steady)]:
        report.row(name, over(statistics.median, part, "seconds", 1e-3), over(max, part, "data", 1e6), verdict)


def scattered(bench: Bench) -> None:
    report, nodes = bench.report, 16_000_000
    database = planted(bench, nodes, nodes)
    report.table(f"Random edges among {nodes:,} nodes, from a new process", "ms", "Peak MB", "MB written", "MB of data", "Target")
    for count in (100, 30_000):
        process = run(tool(bench, "traffic"), database, 1, add_edges(count, nodes))
        cost = process.rows()[0]
        report.row(count, process.seconds * 1e3, process.peak_bytes / 1e6, cost["written"] / 1e6, cost["data"] / 1e6,
                   report.check(f"{count} scattered edges", cost["vacuums"] == 0 and cost["written"] < cost["data"] / 10, "a tenth of the data"))


def own_keys(bench: Bench) -> None:
    bench.report.table("Nodes with a key each", "Bytes written to set one", "To add a key", "Deleting all, ms")
    for count in (1000, 4000):
        database = bench.empty("storage.db")
        maps = json.dumps([{f"k{i}": i} for i in range(count)], separators=(",", ":"))
        bench.cgdb(database, f"--param=maps={maps}", "-c", "UNWIND $maps AS map CREATE (n) SET n = map")
        costs = [rounds(bench, database, 1, f"MATCH (n) WHERE id(n) = 500 SET n.{key} = 0")[0]["written"] for key in ("k500", "another")]
        bench.report.row(count, *costs, rounds(bench, database, 1, "MATCH (n) DELETE n")[0]["seconds"] * 1e3)


def hub(bench: Bench) -> None:
    database = bench.empty("storage.db")
    bench.query(database, "CREATE INDEX FOR (n:N) ON (n.id); CREATE (h:N {id: 0}) FOREACH (i IN range(1, 1000000) | CREATE (h)-[:T]->(:N {id: i}))")
    bench.report.table("One edge of a hub with 1,000,000", "ms")
    for pattern in ("(h:N {id: 0})-[r]->(l:N {id: 5})", "(l:N {id: 5})<-[r]-(h:N {id: 0})"):
        bench.report.row(f"`{pattern}`", over(statistics.median, rounds(bench, database, 20, f"MATCH {pattern} RETURN r"), "seconds", 1e-3))


def storage(bench: Bench) -> None:
    for part in (own_keys, hub, turnover, expiry, scattered, large_values):
        part(bench)
    bench.empty("storage.db")


SUITES = {"storage": storage}
