"""The methods that work on the whole graph at once: by eigenvectors, annealing or proof."""

import time
from statistics import median

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import spectral_clustering

from contests import Quality, Race
from harness import Bench, communities_of
from score import groups, labels_of

OPTIMA = {"karate": 0.419790, "dolphins": 0.528519, "lesmis": 0.566688, "polbooks": 0.527237, "football": 0.604570}


def normalized_cut(graph, communities: list[list[int]]) -> float:
    ends, weights = labels_of(communities, graph.n)[graph.ends], graph.all_weights
    cut = np.bincount(ends.ravel(), np.repeat(weights * (ends[:, 0] != ends[:, 1]), 2))
    return float((cut / np.bincount(ends.ravel(), np.repeat(weights, 2))).sum())


def scikit_learn(graph, count: int, solver: str) -> tuple[float, list[list[int]]]:
    half = csr_matrix((graph.all_weights, tuple(graph.ends.T.astype(np.int32))), shape=(graph.n, graph.n))
    matrix, start = half + half.T, time.perf_counter()
    labels = spectral_clustering(matrix, n_clusters=count, eigen_solver=solver, random_state=0)
    return time.perf_counter() - start, groups(labels)


def spectral(bench: Bench) -> None:
    """Against scikit-learn, with whichever of its solvers suits the graph: ARPACK factorises the matrix, LOBPCG does not."""
    cases = {"football": (12, "arpack"), "power": (10, "arpack"), "facebook_combined": (16, "arpack"), "pgp": (20, "arpack"),
             "lfr-10k": (44, "lobpcg"), "lfr-100k": (8, "lobpcg")}
    report = bench.report
    report.table("Graph", "Communities", "cgdb ms", "Cut", "scikit-learn ms", "Cut", "Target", "Ratio", "Target")
    spectral_clustering(np.ones((20, 20)), n_clusters=2)  # its first call is slow
    for graph in bench.graphs(cases):
        count, solver = cases.get(graph.name, (8, "arpack"))
        database = bench.database(graph)
        rows = bench.query(database, "CALL spectral({communities: $k}) YIELD node, community RETURN node.id, community", k=count).rows()
        ours = bench.median(lambda: bench.query(database, "CALL spectral.stats({communities: $k})", k=count).rows()[0]["computeMillis"])
        runs = [scikit_learn(graph, count, solver) for _ in range(bench.repeats)]
        theirs = median(seconds for seconds, _ in runs) * 1000
        cut, their_cut = normalized_cut(graph, communities_of(rows)), normalized_cut(graph, runs[0][1])
        report.row(graph.name, count, ours, cut, theirs, their_cut, report.check(graph.name, cut <= their_cut + 1e-9, "no worse"),
                   *report.speedup(graph.name, theirs / ours, 2))


def proofs(bench: Bench) -> None:
    """The published optima, most of which igraph takes too long to prove."""
    report = bench.report
    report.table("Graph", "cgdb ms", "Q", "Target")
    for graph in bench.graphs(OPTIMA):
        summary = bench.query(bench.database(graph), "CALL optimal.stats()").rows()[0]
        known = OPTIMA.get(graph.name, summary["modularity"])
        proved = summary["details"]["optimal"] and abs(summary["modularity"] - known) < 1e-6
        report.row(graph.name, summary["computeMillis"], f"{summary['modularity']:.6f}", report.check(graph.name, proved, "proved"))


def on_real_graphs(suite):
    """Every generated graph is too large for the suite."""
    return lambda bench: suite(bench) if bench.library.real else print("\nThis suite needs --real.")


SUITES = {
    "leadingEigenvector": Race(algorithm="leadingEigenvector", peer="igraph", each=2,
                               graphs=["jazz", "email-Eu-core", "facebook_combined", "lfr-10k", "Cornell5"]),
    "leadingEigenvector-quality": Quality(algorithm="leadingEigenvector", peers=["igraph"], tolerance=1e-9,
                                          graphs=["karate", "football", "lesmis", "polblogs", "email-Eu-core", "facebook_combined"]),
    "spectral": spectral,
    "spinglass": on_real_graphs(Race(algorithm="spinglass", peer="igraph", graphs=["karate", "football", "jazz", "email-Eu-core"], each=2)),
    "spinglass-quality": on_real_graphs(Quality(algorithm="spinglass", peers=["igraph"], tolerance=0.005,
                                                graphs=["karate", "dolphins", "lesmis", "polbooks", "football"])),
    "optimal": on_real_graphs(Race(algorithm="optimal", peer="igraph", graphs=["karate", "lesmis"], each=2)),
    "optimal-proofs": on_real_graphs(proofs),
}
