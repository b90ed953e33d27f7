"""The measures beside the peers that have them, and the cost of a local search."""

import statistics
import time
from pathlib import Path

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np
from sklearn import metrics

from graphs import Graph
from harness import Bench, communities_of
from score import groups, labels_of


def planted_labels(graph: Graph) -> np.ndarray:
    return labels_of(graph.truth, sum(map(len, graph.truth)))


def with_truth(bench: Bench, graph: Graph) -> tuple[Path, np.ndarray, np.ndarray]:
    """A database with the properties truth and found, and each of them by node."""
    database, table, truth = bench.copy(graph), bench.scratch / "truth.csv", planted_labels(graph)
    table.write_text("id,truth\n" + "".join(f"{node},{label}\n" for node, label in enumerate(truth.tolist())))
    bench.cgdb("import", database, table)
    bench.query(database, "CALL louvain.write('found')")
    found = bench.query(database, "MATCH (n) WITH n ORDER BY n.id RETURN collect(n.found) AS labels").rows()[0]["labels"]
    return database, truth, np.array(found)


def onmi(n: int, *clusterings: list[list[int]]) -> float:
    covers = [nk.Cover(n) for _ in clusterings]
    for cover, communities in zip(covers, clusterings):
        cover.setUpperBound(len(communities))
        for label, members in enumerate(communities):
            for node in members:
                cover.addToSubset(label, node)
    return 1 - nk.community.OverlappingNMIDistance().getDissimilarity(nk.Graph(n), *covers)


def measures(bench: Bench) -> None:
    """The largest difference from each peer's figure."""
    report = bench.report
    report.table("Graph", "Measure", "Peer", "Difference", "Target")
    for graph in bench.graphs(["football", "email-Eu-core"]):
        database, truth, found = with_truth(bench, graph)
        bench.query(database, "CALL kclique.write('circles', {k: 4})")
        circles = communities_of(bench.query(database, "MATCH (n) RETURN n.id, n.circles").rows())
        listed = bench.query(database, "CALL community.list('truth')").rows()
        ours = {column: [row[column] for row in listed] for column in listed[0]}
        ours |= bench.query(database, "CALL community.quality('truth')").rows()[0]
        ours |= bench.query(database, "CALL community.compare('truth', 'found')").rows()[0]
        ours["onmi of lists"] = bench.query(database, "CALL community.compare('truth', 'circles')").rows()[0]["onmi"]
        ours["density"] = [density or 0 for density in ours["density"]]  # NetworkX gives 0 for one node
        g, sets = graph.networkx, [graph.truth[label] for label in ours["community"]]
        for measure, peer, theirs in [
            ("nmi", "scikit-learn", metrics.normalized_mutual_info_score(truth, found)),
            ("ami", "scikit-learn", metrics.adjusted_mutual_info_score(truth, found)),
            ("ari", "scikit-learn", metrics.adjusted_rand_score(truth, found)),
            ("vi", "igraph", ig.compare_communities(truth.tolist(), found.tolist(), "vi")),
            ("onmi", "NetworKit", onmi(graph.n, graph.truth, groups(found))),
            ("onmi of lists", "NetworKit", onmi(graph.n, graph.truth, circles)),
            ("modularity", "igraph", graph.igraph.modularity(truth.tolist())),
            ("coverage", "NetworkX", nx.community.partition_quality(g, sets)[0]),
            ("cutEdges", "NetworkX", [nx.cut_size(g, s) for s in sets]),
            ("density", "NetworkX", [nx.density(g.subgraph(s)) for s in sets]),
            ("conductance", "NetworkX", [nx.conductance(g, s) for s in sets]),
            ("normalizedCut", "NetworkX", sum(nx.cut_size(g, s) / nx.volume(g, s) for s in sets)),
            ("disconnected", "NetworkX", sum(not nx.is_connected(g.subgraph(s)) for s in sets)),
        ]:
            difference = float(np.abs(np.subtract(ours[measure], theirs)).max())
            report.row(graph.name, measure, peer, difference, report.check(f"{graph.name} {measure}", difference <= 1e-9, "1e-9"))


def compare(bench: Bench) -> None:
    """cgdb's whole process for all seven measures, against scikit-learn's calls for NMI and ARI.

    Its AMI is left out, as that alone takes far longer than the rest.
    """
    report = bench.report
    report.table("Graph", "cgdb ms", "scikit-learn ms", "NMI and ARI", "Ratio", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        database, truth, found = with_truth(bench, graph)
        ours, theirs = [], []
        for _ in range(bench.repeats):
            ours.append(bench.query(database, "CALL community.compare('truth', 'found')"))
            start = time.perf_counter()
            nmi, ari = metrics.normalized_mutual_info_score(truth, found), metrics.adjusted_rand_score(truth, found)
            theirs.append(time.perf_counter() - start)
        row, seconds, peer = ours[0].rows()[0], statistics.median(run.seconds for run in ours), statistics.median(theirs)
        report.row(graph.name, seconds * 1000, peer * 1000,
                   report.check(graph.name, max(abs(row["nmi"] - nmi), abs(row["ari"] - ari)) <= 1e-9, "equal"),
                   *report.speedup(graph.name, peer / seconds, 2))


def around(bench: Bench) -> None:
    """A new process for each of some start nodes: the median time, and the mean F1 against the node's planted community."""
    report = bench.report
    report.table("Method", "lfr-100k ms", "F1", "lfr-1m ms", "F1", "Ratio", "Target")
    statement = "MATCH (n:Node {id: $id}) CALL community.around(n, {method: $method}) YIELD node RETURN collect(node.id) AS ids"
    graphs = [bench.library.get(name) for name in ["lfr-100k", "lfr-1m"]]
    for method in ["pagerank", "walk", "spinglass"]:
        figures = []
        for graph in graphs:
            times, scores, truth = [], [], planted_labels(graph)
            for start in range(5 * bench.repeats):
                process = bench.query(bench.database(graph), statement, id=start, method=method)
                found, planted = set(process.rows()[0]["ids"]), set(graph.truth[truth[start]])
                times.append(process.seconds * 1000)
                scores.append(2 * len(found & planted) / (len(found) + len(planted)))
            figures += [statistics.median(times), statistics.mean(scores)]
        ratio = figures[2] / figures[0]
        report.row(method, *figures, f"{ratio:.1f}x", report.check(method, ratio <= 2, "at most 2x"))


SUITES = {"measures": measures, "compare": compare, "around": around}
