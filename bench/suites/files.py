"""Import and export as whole processes: a large CSV beside LadybugDB, and each file format beside igraph."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

import igraph as ig
import numpy as np

from graphs import Graph
from harness import Bench, typical

MB = 1e6


def write_payments(graph: Graph, edges: Path, nodes: Path) -> None:
    """The graph's edges in random order, between text ids, each with a decimal weight and a time."""
    random = np.random.default_rng(1)
    names = [f"acct-{node * 2654435761 % 2**32:08x}" for node in range(graph.n)]
    nodes.write_text("\n".join(names) + "\n")
    with edges.open("w") as file:
        file.write("source,target,weight,time\n")
        for ends in np.array_split(random.permutation(graph.ends), 100):
            cents, times = random.integers(50_000, size=len(ends)), random.integers(1_600_000_000, 1_700_000_000, size=len(ends))
            file.writelines(f"{names[u]},{names[v]},{c / 100:.2f},{t}\n" for (u, v), c, t in zip(ends.tolist(), cents.tolist(), times.tolist()))


def text_ids(bench: Bench) -> None:
    """LadybugDB needs the nodes before the edges. Their file is written outside the timing, in its favour."""
    report, edges, nodes = bench.report, bench.scratch / "payments.csv", bench.scratch / "accounts.csv"
    report.table("Graph", "Rows", "cgdb, s", "LadybugDB, s", "cgdb peak MB", "LadybugDB peak MB", "Ratio", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        write_payments(graph, edges, nodes)
        our_runs, their_runs = [], []
        for _ in range(bench.repeats):
            our_runs.append(bench.cgdb("import", bench.empty("payments.db"), edges))
            folder = bench.empty("ladybug")
            folder.mkdir()
            their_runs.append(bench.ladybug("payments", folder, nodes, edges))
            shutil.rmtree(folder)
        ours, theirs = typical(our_runs), typical(their_runs)
        report.row(graph.name, len(graph.ends), ours.seconds, theirs.seconds, ours.peak_bytes / MB, theirs.peak_bytes / MB,
                   *report.speedup(graph.name, theirs.seconds / ours.seconds, 2))
        edges.unlink()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def formats(bench: Bench) -> None:
    """cgdb's time is a whole process, storing or opening the database included. igraph's is the one call, in memory."""
    report = bench.report
    report.table("Graph", "Format", "Step", "cgdb, s", "igraph, s", "Ratio", "Target")
    for graph in bench.graphs(["lfr-100k"]):
        peer = graph.igraph.copy()
        peer.vs["name"] = [f"user{node}" for node in range(graph.n)]
        peer.es["weight"] = (np.random.default_rng(1).integers(1, 1000, size=peer.ecount()) / 10).tolist()

        def compare(name: str, step: str, ours: Callable[[], float], theirs: Callable[[], object] | None) -> None:
            our_time = bench.median(ours)
            if theirs is None:
                report.row(graph.name, name, step, our_time, "", "", "")
                return
            their_time = bench.median(lambda: seconds(theirs))
            report.row(graph.name, name, step, our_time, their_time,
                       *report.speedup(f"{graph.name} {step} {name}", their_time / our_time, 2))

        def read(path: Path) -> float:
            return bench.cgdb("import", bench.empty("formats.db"), path).seconds

        for name in ["edgelist", "ncol", "pajek", "gml", "graphml"]:
            path = bench.scratch / f"peer.{name}"
            peer.write(str(path), format=name)
            compare(name, "read", lambda: read(path), lambda: ig.Graph.Read(str(path), format=name))
        database = shutil.copytree(bench.scratch / "formats.db", bench.empty("source.db"))
        for name, theirs in [("csv", "ncol"), ("graphml", "graphml"), ("dot", "dot"), ("gexf", None), ("json", None), ("parquet", None)]:
            path = bench.scratch / f"ours.{name}"
            compare(name, "write", lambda: bench.cgdb("export", database, path).seconds,
                    (lambda: peer.write(str(bench.scratch / "peer.out"), format=theirs)) if theirs else None)
        for name in ["gexf", "json", "parquet"]:
            compare(name, "read", lambda: read(bench.scratch / f"ours.{name}"), None)


SUITES = {"text-ids": text_ids, "formats": formats}
