"""Cliques, projection and cores against igraph, and the structure procedures that have no peer."""

import time
from collections.abc import Callable, Iterator
from statistics import median

import igraph as ig
import numpy as np

from graphs import Graph
from harness import Bench, typical


def timed(call: Callable):
    """The seconds that a call takes, and its result."""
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


def hashtags(bench: Bench) -> Graph:
    """100,000 users who use some of 20,000 hashtags, with hubs on both sides: bots, and tags that most people use."""
    users, tags, rng = 100_000, 20_000, np.random.default_rng(bench.library.seed)
    popularity = 1 / np.arange(1, tags + 1)
    sources = np.repeat(np.arange(users), np.minimum(2 * (1 + rng.pareto(1.5, users)), 1000).astype(int))
    targets = users + rng.permutation(tags)[rng.choice(tags, len(sources), p=popularity / popularity.sum())]
    path = bench.scratch / "hashtags.txt"
    np.savetxt(path, rng.permutation(np.unique(np.column_stack([sources, targets]), axis=0)), fmt="%d")
    return Graph("hashtags", path)


def projected_graphs(bench: Bench) -> Iterator[tuple[Graph, ig.Graph]]:
    """Each graph, and igraph's two-sided form of it. An ordinary edge links its source to a copy of its target."""
    for graph in [*bench.graphs(["pgp", "wiki-Vote", "facebook_combined", "com-dblp", "lfr-10k"]), hashtags(bench)]:
        sources, targets = (np.unique(ends, return_inverse=True)[1] for ends in graph.ends.T)
        first_target = int(sources.max()) + 1
        linked = ig.Graph(edges=np.column_stack([sources, first_target + targets]))
        linked.vs["type"] = [node >= first_target for node in range(linked.vcount())]
        yield graph, linked


def projection(bench: Bench) -> None:
    """The target is on the write form's computeMillis, which ends with every edge in memory, as igraph's call does.

    The whole processes, which stream or store the edges, include starting, opening and loading.
    """
    report = bench.report
    report.table("Graph", "Edges made", "Count and weight", "cgdb ms", "igraph ms", "Ratio", "Target",
                 "Streaming process ms", "Ratio", "Storing process ms", "Ratio")
    stream = "CALL bipartite.project({directed: true}) YIELD weight RETURN count(*) AS edges, sum(weight) AS weight"
    for graph, linked in projected_graphs(bench):
        streamed, written, times = [], [], []
        for _ in range(bench.repeats):
            streamed.append(bench.query(bench.database(graph), stream))
            written.append(bench.query(bench.copy(graph), "CALL bipartite.project.write('SHARES', {directed: true})"))
            seconds, theirs = timed(lambda: linked.bipartite_projection(which=1))
            times.append(seconds * 1000)
        ours, peer = median(process.rows()[0]["computeMillis"] for process in written), median(times)
        equal = streamed[0].rows() == [{"edges": theirs.ecount(), "weight": sum(theirs.es["weight"])}]
        whole = [typical(processes).seconds * 1000 for processes in (streamed, written)]
        report.row(graph.name, theirs.ecount(), report.check(graph.name, equal, "equal"), ours, peer, *report.speedup(graph.name, peer / ours, 2),
                   *(cell for millis in whole for cell in (millis, f"{peer / millis:.1f}x")))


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
        "bicliques.cover({directed: true})": "left RETURN count(*)",
        "cliques({hops: 2})": "size WITH size LIMIT 100000 RETURN count(*)",
        "polish()": "source RETURN count(*)",
    }
    for graph in bench.graphs(["com-dblp"]):
        for call, rest in calls.items():
            process = bench.query(bench.database(graph), f"CALL {call} YIELD {rest} AS found")
            report.row(graph.name, call, process.rows()[0]["found"], process.seconds * 1000, process.peak_bytes / 1e6)


SUITES = {"cliques": cliques, "projection": projection, "kcore": kcore, "structure": without_peer}
