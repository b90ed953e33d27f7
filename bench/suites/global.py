"""The methods that work on the whole graph at once: by eigenvectors, annealing or proof."""

from statistics import median

import peers
from contests import Quality, Race, labels, summary
from harness import Bench
from score import score

OPTIMA = {"karate": 0.419790, "dolphins": 0.528519, "lesmis": 0.566688, "polbooks": 0.527237, "football": 0.604570}


def spectral(bench: Bench) -> None:
    """Against scikit-learn, on the normalised cut."""
    counts = {"football": 12, "power": 10, "facebook_combined": 16, "pgp": 20, "lfr-10k": 44, "lfr-100k": 8}
    report = bench.report
    report.table("Graph", "Communities", "cgdb ms", "Cut", "scikit-learn ms", "Cut", "Target", "Ratio", "Target")
    peers.run("spectral", "sklearn", bench.library.get("lfr-450"), {"communities": 2})  # its first call is slow
    for graph in bench.graphs(counts):
        config = {"communities": counts.get(graph.name, 8)}
        ours = bench.median(lambda: summary(bench, "spectral", graph, config)["computeMillis"])
        runs = [peers.run("spectral", "sklearn", graph, config) for _ in range(bench.repeats)]
        theirs = median(seconds for seconds, _ in runs) * 1000
        cut, their_cut = (score(graph, found)["normalizedCut"] for found in [labels(bench, "spectral", graph, config), runs[0][1]])
        report.row(graph.name, config["communities"], ours, cut, theirs, their_cut,
                   report.check(graph.name, cut <= their_cut + 1e-9, "no worse"), *report.speedup(graph.name, theirs / ours, 2))


def proofs(bench: Bench) -> None:
    """The published optima, most of which igraph takes too long to prove."""
    report = bench.report
    report.table("Graph", "cgdb ms", "Q", "Target")
    for graph in bench.graphs(OPTIMA):
        found = summary(bench, "optimal", graph, {})
        known = OPTIMA.get(graph.name, found["modularity"])
        proved = found["details"]["optimal"] and abs(found["modularity"] - known) < 1e-6
        report.row(graph.name, found["computeMillis"], f"{found['modularity']:.6f}", report.check(graph.name, proved, "proved"))


def on_real_graphs(suite):
    """The suite has no generated graph to fall back on."""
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
