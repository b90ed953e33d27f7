"""The block model against graph-tool's minimize_blockmodel_dl, which runs once on each graph and scores both answers.

Both use one thread, and times are processor seconds. cgdb's is a whole process, which also starts and loads the graph.
"""

import resource
from collections.abc import Iterator
from statistics import mean, median

import numpy as np

import graph_tool_peer
from graphs import Graph
from harness import Bench

UNDIRECTED = ["ca-GrQc", "email-Eu-core", "polblogs", "com-amazon-sub", "pgp", "facebook_combined", "lfr-10k", "wiki-Vote",
              "road-usroads", "email-Enron", "Cornell5"]
DIRECTED = ["CollegeMsg", "sx-mathoverflow"]  # streams of timed edges, with repeats and loops
STATEMENT = "CALL blockmodel($config) YIELD node, community RETURN node.id AS id, community"


def cases(bench: Bench) -> Iterator[tuple[Graph, bool]]:
    """Each graph, and whether it is directed."""
    for graph in bench.graphs(UNDIRECTED):
        yield graph, False
    for name in [] if bench.chosen else DIRECTED:
        if stream := bench.library.file(f"{name}.stream.txt"):
            path = bench.scratch / f"{name}-edges.txt"
            np.savetxt(path, Graph(name, stream).ends, fmt="%d")
            yield Graph(name, path), True


def used() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fit(bench: Bench, graph: Graph, directed: bool, seed: int) -> tuple[float, list[int]]:
    """The processor seconds of a run, and its labels."""
    database, config = bench.database(graph), {"directed": directed, "weight": None, "randomSeed": seed, "concurrency": 1}
    before = used()
    process = bench.query(database, STATEMENT, config=config)
    seconds = used() - before
    found = {row["id"]: row["community"] for row in process.rows()}
    return seconds, [found[v] for v in range(graph.n)]


def blockmodel(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Edges", "cgdb s", "Groups", "graph-tool s", "Groups", "Ratio", "Target", "Length against graph-tool's", "Target")
    for graph, directed in cases(bench):
        model = "directed-blocks" if directed else "blocks"
        peer = graph_tool_peer.fit(model, graph.path)
        times, partitions = zip(*(fit(bench, graph, directed, seed) for seed in range(1, bench.seeds + 1)))
        theirs, *ours = graph_tool_peer.lengths(model, graph.path, [peer["labels"], *partitions])
        name, excess = graph.name + ", directed" * directed, mean(ours) / theirs - 1
        report.row(name, len(graph.ends), median(times), round(mean(len(set(labels)) for labels in partitions)),
                   peer["seconds"], len(set(peer["labels"])), *report.speedup(name, peer["seconds"] / median(times), 10),
                   f"{excess:+.2%}", report.check(name, excess <= 0.005, "+0.5%"))


SUITES = {"blockmodel": blockmodel}
