"""Cliques, projection and cores against igraph, and the structure procedures that have no peer."""

import time
from collections.abc import Callable

import igraph as ig
import numpy as np

from graphs import Graph
from harness import Bench, typical


def timed(call: Callable):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def cliques(bench: Bench) -> None:
    """cgdb's whole process, as the procedure has no summary row, against igraph's call alone."""
    report = bench.report
    report.table("Graph", "Cliques", "cgdb ms", "igraph ms", "Count and sizes", "Ratio", "Target")
    statement = "CALL cliques() YIELD nodes RETURN count(*) AS cliques, sum(size(nodes)) AS members"
    for graph in bench.graphs(["email-Enron", "wiki-Vote", "com-dblp", "lfr-100k"]):
        ours = typical([bench.query(bench.database(graph), statement) for _ in range(bench.repeats)])
        seconds, theirs = timed(graph.igraph.maximal_cliques)
        equal = ours.rows() == [{"cliques": len(theirs), "members": sum(map(len, theirs))}]
        report.row(graph.name, len(theirs), ours.seconds * 1000, seconds * 1000, report.check(graph.name, equal, "equal"),
                   *report.speedup(graph.name, seconds / ours.seconds, 2))


def two_mode(graph: Graph) -> ig.Graph:
    """Each edge as a link from its source to a copy of its target."""
    linked = ig.Graph(n=2 * graph.n, edges=graph.ends + np.array([0, graph.n]))
    linked.vs["type"] = [False] * graph.n + [True] * graph.n
    return linked


def projection(bench: Bench) -> None:
    """cgdb's whole process, streaming and then storing the edges, against igraph's call alone.

    Starting the process takes longer than igraph needs for a small graph. Past 9 million edges, a write exceeds the default budget.
    """
    report = bench.report
    report.table("Graph", "Edges made", "Stream ms", "Write ms", "igraph ms", "Count and weight", "Stream ratio", "Target")
    stream = "CALL bipartite.project({directed: true}) YIELD weight RETURN count(*) AS edges, sum(weight) AS weight"
    for graph in bench.graphs(["pgp", "wiki-Vote", "facebook_combined", "com-dblp", "lfr-10k"]):
        ours = typical([bench.query(bench.database(graph), stream) for _ in range(bench.repeats)])
        written = bench.query(bench.copy(graph), "CALL bipartite.project.write('SHARES', {directed: true})")
        linked = two_mode(graph)
        seconds, theirs = timed(lambda: linked.bipartite_projection(which=1))
        equal = ours.rows() == [{"edges": theirs.ecount(), "weight": sum(theirs.es["weight"])}]
        report.row(graph.name, theirs.ecount(), ours.seconds * 1000, written.seconds * 1000, seconds * 1000,
                   report.check(graph.name, equal, "equal"), *report.speedup(graph.name, seconds / ours.seconds, 2))


def kcore(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "cgdb ms", "igraph ms", "Core numbers")
    for graph in bench.graphs(["com-dblp", "lfr-100k"]):
        database = bench.database(graph)
        rows = bench.query(database, "CALL kcore() YIELD node, community RETURN community ORDER BY node.id").rows()
        seconds, theirs = timed(graph.igraph.coreness)
        report.row(graph.name, bench.query(database, "CALL kcore.stats()").rows()[0]["computeMillis"], seconds * 1000,
                   report.check(graph.name, [row["community"] for row in rows] == theirs, "equal"))


def without_peer(bench: Bench) -> None:
    """Whole processes."""
    report = bench.report
    report.table("Graph", "Call", "Found", "ms", "Peak MB")
    calls = {
        "roles.stats()": "communityCount RETURN communityCount",
        "roles.stats({equivalence: 'equitable'})": "communityCount RETURN communityCount",
        "roles.stats({equivalence: 'regular', directed: true})": "communityCount RETURN communityCount",
        "modules()": "module RETURN count(*)",
        "bicliques({directed: true, minLeft: 2, minRight: 2})": "left WITH left LIMIT 1000000 RETURN count(*)",
        "polish()": "source RETURN count(*)",
    }
    for graph in bench.graphs(["com-dblp"]):
        for call, rest in calls.items():
            process = bench.query(bench.database(graph), f"CALL {call} YIELD {rest} AS found")
            report.row(graph.name, call, process.rows()[0]["found"], process.seconds * 1000, process.peak_bytes / 1e6)


SUITES = {"cliques": cliques, "projection": projection, "kcore": kcore, "structure": without_peer}
