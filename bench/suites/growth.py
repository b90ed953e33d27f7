"""How the store holds up: after many rewrites and short processes, and at ten times the usual size."""

import statistics
from pathlib import Path

import numpy as np

from graphs import Graph
from harness import Bench, size_on_disk

MB = 1e6
LOOKUP = "MATCH (n:Node {id: $id})--(m) RETURN n.community, count(m)"
INSERT = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE]->(b)"


def lookup_ms(bench: Bench, database: Path, first: int, n: int) -> float:
    return 1000 * statistics.median(bench.query(database, LOOKUP, id=first + i * 7919 % n).seconds for i in range(15))


def wear(bench: Bench) -> None:
    """A worn database against a fresh copy of it. A lookup is a whole process."""
    report = bench.report
    report.table("Graph", "After", "MB", "Fresh MB", "Lookup ms", "Fresh ms", "Target")
    for graph in bench.graphs(["lfr-100k"]):
        database, random = bench.copy(graph), np.random.default_rng(1)

        def compare(history: str) -> None:
            backup, fresh = bench.scratch / "worn.backup", bench.empty("fresh.db")
            backup.unlink(missing_ok=True)
            bench.cgdb("backup", database, backup)
            bench.cgdb("restore", backup, fresh)
            sizes = [size_on_disk(path) / MB for path in (database, fresh)]
            times = [lookup_ms(bench, path, 0, graph.n) for path in (database, fresh)]
            report.row(graph.name, history, *sizes, *times,
                       report.check(history, sizes[0] <= 2 * sizes[1] and times[0] <= 2 * times[1], "within 2x"))

        for turn in range(100):
            bench.query(database, "MATCH (n) SET n.community = (n.id + $turn) % 4000", turn=turn)
        compare("100 rewrites of a label column")
        for a, b in random.integers(graph.n, size=(2000, 2)).tolist():
            bench.query(database, INSERT, a=a, b=b)
        compare("2,000 one-insert processes")


COPIES, FIRST_ID = 10, 10_000_000


def write_tenfold(graph: Graph, path: Path) -> None:
    """Ten shuffled copies of a graph, with the edges between communities rewired across the copies."""
    random = np.random.default_rng(1)
    community = np.empty(graph.n, dtype=np.int64)
    for label, members in enumerate(graph.truth):
        community[members] = label
    source, target = graph.ends.T
    shift = random.integers(COPIES, size=len(source)) * (community[source] != community[target])
    spelt = (FIRST_ID + random.permutation(COPIES * graph.n)).astype("S8").reshape(COPIES, graph.n)
    rows = np.zeros(len(source), dtype="S8,S1,S8,S1")
    rows["f1"], rows["f3"] = b" ", b"\n"
    with path.open("wb") as file:
        for copy in range(COPIES):
            rows["f0"], rows["f2"] = spelt[copy, source], spelt[(copy + shift) % COPIES, target]
            rows.tofile(file)


def scale(bench: Bench) -> None:
    """The main job as whole processes, on a graph with planted communities and on one ten times its size."""
    report = bench.report
    report.table("Graph", "Step", "s", "Peak MB", "Tenfold s", "Peak MB", "Time an edge", "Memory an edge", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        tenfold = bench.scratch / "tenfold.txt"
        write_tenfold(graph, tenfold)
        runs = []
        for path, first, n in [(graph.path, 0, graph.n), (tenfold, FIRST_ID, COPIES * graph.n)]:
            database = bench.empty("scale.db")
            steps = {"import": bench.cgdb("import", database, path), "louvain.write": bench.query(database, "CALL louvain.write('community')")}
            pairs = (first + np.random.default_rng(2).integers(n, size=(100, 2))).tolist()
            bench.query(database, "UNWIND $pairs AS p " + INSERT.replace("$a", "p[0]").replace("$b", "p[1]"), pairs=pairs)
            steps["recluster, 100 edges"] = bench.query(database, "CALL recluster('community')")
            steps["lookup"] = bench.query(database, LOOKUP, id=first + 7)
            runs.append(steps)
        tenfold.unlink()
        for step, usual in runs[0].items():
            large = runs[1][step]
            time, memory = large.seconds / usual.seconds / COPIES, large.peak_bytes / usual.peak_bytes / COPIES
            report.row(graph.name, step, usual.seconds, usual.peak_bytes / MB, large.seconds, large.peak_bytes / MB,
                       f"{time:.2f}x", f"{memory:.2f}x", report.check(step, max(time, memory) <= 2, "within 2x"))


SUITES = {"wear": wear, "scale": scale}
