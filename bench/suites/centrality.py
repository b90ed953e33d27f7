"""PageRank and betweenness, against igraph's scores and the faster of igraph and NetworKit."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import igraph as ig
import networkit as nk
import numpy as np

from contests import summary
from graphs import Graph
from harness import Bench

SAMPLES = 64


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return (time.perf_counter() - start) * 1000, result


def weighted(bench: Bench, graph: Graph) -> Graph:
    """The graph with whole weights from 1 to 20, so that some paths tie."""
    copy = Graph(f"{graph.name}-weighted", bench.scratch / f"{graph.name}-weighted.txt")
    np.savetxt(copy.path, np.column_stack([graph.ends, np.random.default_rng(1).integers(1, 21, len(graph.ends))]), fmt="%d")
    return copy


def shuffled_directions(bench: Bench, graph: Graph) -> Graph:
    """The graph with each edge turned at random, since the files list them from the lower id, which makes no cycle."""
    copy = Graph(f"{graph.name}-directed", bench.scratch / f"{graph.name}-directed.txt")
    np.savetxt(copy.path, np.random.default_rng(1).permuted(graph.ends, axis=1), fmt="%d")
    return copy


def peers_of(graph: Graph, directed: bool) -> tuple[ig.Graph, nk.Graph]:
    if not directed:
        return graph.igraph, graph.networkit
    theirs = nk.Graph(graph.n, directed=True)
    theirs.addEdges(tuple(graph.ends.T.astype(np.uint64, order="C")))
    return ig.Graph(n=graph.n, edges=graph.ends, directed=True), theirs


def race(bench: Bench, algorithm: str, graph: Graph, config: dict, igraph: Callable[[], Any], networkit: Callable[[], Any]) -> None:
    """Adds a row. The least time of each side counts. A sampled run is not compared."""
    ours = min(summary(bench, algorithm, graph, config)["computeMillis"] for _ in range(bench.repeats))
    first, scores = min(timed(igraph) for _ in range(bench.repeats))
    second = min(timed(networkit)[0] for _ in range(bench.repeats))
    difference, equal = "", ""
    if "samples" not in config:
        statement = f"CALL {algorithm}($config) YIELD node, score RETURN score ORDER BY node.id"
        found = np.array([row["score"] for row in bench.query(bench.database(graph), statement, config=config).rows()])
        error = np.abs(found - scores).sum() / np.sum(scores)
        difference, equal = f"{error:.0e}", bench.report.check(graph.name, error < 1e-8, "equal")
    bench.report.row(graph.name, ours, first, second, difference, equal, *bench.report.speedup(graph.name, min(first, second) / ours, 2))


def cases(bench: Bench, plain: list[str], others: list[str]) -> list[tuple[Graph, bool]]:
    """Starts the table, and lists each graph with whether it is directed."""
    bench.report.table("Graph", "cgdb ms", "igraph ms", "NetworKit ms", "Relative difference", "Target", "Ratio", "Target")
    return ([(graph, False) for graph in bench.graphs(plain)]
            + [(weighted(bench, graph), False) for graph in bench.graphs(others)]
            + [(shuffled_directions(bench, graph), True) for graph in bench.graphs(others)])


def pagerank(bench: Bench) -> None:
    """NetworKit runs at its default tolerance, which gives fewer digits."""
    for graph, directed in cases(bench, ["email-Enron", "road-usroads", "com-dblp", "web-cnr-2000", "lfr-100k"], ["email-Enron", "com-dblp"]):
        first, second = peers_of(graph, directed)
        race(bench, "pagerank", graph, {"directed": directed}, partial(first.pagerank, weights=graph.weights),
             lambda: nk.centrality.PageRank(second).run())


def betweenness(bench: Bench) -> None:
    for graph, directed in cases(bench, ["power", "facebook_combined", "pgp"], ["power", "email-Eu-core"]):
        first, second = peers_of(graph, directed)
        race(bench, "betweenness", graph, {"directed": directed, "distance": "weight"}, partial(first.betweenness, weights=graph.weights),
             lambda: nk.centrality.Betweenness(second).run())


def sampled_betweenness(bench: Bench) -> None:
    for graph, directed in cases(bench, ["road-usroads", "com-dblp", "lfr-100k"], ["email-Enron"]):
        first, second = peers_of(graph, directed)
        sources = np.random.default_rng(1).choice(graph.n, SAMPLES, replace=False).tolist()
        race(bench, "betweenness", graph, {"directed": directed, "distance": "weight", "samples": SAMPLES},
             partial(first.betweenness, weights=graph.weights, sources=sources),
             lambda: nk.centrality.EstimateBetweenness(second, SAMPLES, False, True).run())


SUITES = {"pagerank": pagerank, "betweenness": betweenness, "betweenness-sampled": sampled_betweenness}
