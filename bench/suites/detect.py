"""detect: how often it is right, on planted and on real graphs, and what it costs."""

from collections.abc import Iterator
from functools import partial
from statistics import mean, median

import igraph as ig
import networkit as nk
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import generate
import graph_tool_peer
from contests import labels, summary
from graphs import Graph
from harness import Bench
from score import labels_of
from suites.updates import MS, measure_updates


def lfr(n: int, smallest: int, largest: int, mixing: float, _: np.random.Generator):
    """With the degrees of Lancichinetti and Fortunato's comparison."""
    model = nk.generators.LFRGenerator(n)
    model.generatePowerlawDegreeSequence(20, 50, -2)
    model.generatePowerlawCommunitySizeSequence(smallest, largest, -1)
    model.setMu(mixing)
    model.run()
    return generate.edges_of(model.getGraph()), np.array(model.getPartition().getVector())


def ring(size: int, _: np.random.Generator):
    n = 1000 * size
    cliques = [(u, v) for u in range(n) for v in range(u // size * size, u)]
    return np.array(cliques + [(u, (u + size + 1) % n) for u in range(0, n, size)]), np.arange(n) // size


def no_communities(ends: np.ndarray):
    return ends, np.array(ig.Graph(edges=ends).connected_components().membership)


def tree(n: int, rng: np.random.Generator):
    return no_communities(np.column_stack([np.arange(1, n), rng.integers(np.arange(1, n))]))


PLANTED = {f"lfr-{n}-{smallest}-{largest}-{mixing}": partial(lfr, n, smallest, largest, mixing)
           for n, mixing in ((5_000, 0.3), (5_000, 0.7), (100_000, 0.7)) for smallest, largest in ((10, 50), (20, 100))}
EXACT = {
    "ring-of-triangles": partial(ring, 3),
    "ring-of-5-cliques": partial(ring, 5),
    "random-degree-2": lambda rng: no_communities(rng.integers(20_000, size=(20_000, 2))),
    "random-degree-20": lambda rng: no_communities(rng.integers(20_000, size=(200_000, 2))),
    "random-tree": partial(tree, 20_000),
}


def generated(bench: Bench, models: dict) -> Iterator[Graph]:
    for name, model in models.items():
        path = bench.library.cache / f"{name}.txt"
        if not path.exists():
            generate.write(path, model, bench.library.seed)
        yield Graph(name, path)


def ami(graph: Graph, found) -> float:
    return float(adjusted_mutual_info_score(labels_of(graph.truth, graph.n), found))


def ami_of(bench: Bench, algorithm: str, graph: Graph, seed: int) -> float:
    return ami(graph, labels_of(labels(bench, algorithm, graph, {"randomSeed": seed}), graph.n))


def planted(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Planted", "Found", "Verdict", "AMI", "Target", "leiden finds")
    for graph in [*generated(bench, PLANTED | EXACT), bench.library.get("lfr-100k-hard")]:
        found, agreement = summary(bench, "detect", graph, {}), ami_of(bench, "detect", graph, 0)
        least = 1 if graph.name in EXACT else 0.98
        report.row(graph.name, len(graph.truth), found["communityCount"], found["details"]["verdict"], f"{agreement:.3f}",
                   report.check(graph.name, agreement >= least - 1e-9, f"{least}"), summary(bench, "leiden", graph, {})["communityCount"])


def real(bench: Bench) -> None:
    """Every real graph whose known communities are a partition. graph-tool runs once, and the others with each seed."""
    report, rows = bench.report, []
    report.table("Graph", "detect AMI", "leiden", "infomap", "graph-tool, planted", "graph-tool, blocks", "Target")
    for graph in bench.graphs(bench.library.real):
        if labels_of(graph.truth, graph.n) is not None:
            ours = [mean(ami_of(bench, algorithm, graph, seed) for seed in range(bench.seeds)) for algorithm in ("detect", "leiden", "infomap")]
            rows.append(ours + [ami(graph, graph_tool_peer.fit(model, graph.path)["labels"]) for model in ("planted", "blocks")])
            report.row(graph.name, *(f"{figure:.3f}" for figure in rows[-1]), "")
    if means := [mean(column) for column in zip(*rows)]:
        report.row("mean", *(f"{figure:.3f}" for figure in means), report.check("mean", means[0] > max(means[1:]), "the highest"))


def speed(bench: Bench) -> None:
    """graph-tool has one thread, so detect has one against it. It is left out where it takes minutes."""
    report = bench.report
    report.table("Graph", "detect ms", "leiden ms", "leiden runs", "Target", "One thread, ms", "graph-tool, planted, ms", "Ratio", "Target")
    for graph in bench.graphs(["email-Eu-core", "com-amazon-sub", "pgp", "facebook_combined", "lfr-10k", "email-Enron", "road-usroads",
                               "Cornell5", "com-dblp", "lfr-100k-hard", "lfr-1m"]):
        def millis(algorithm: str, **config) -> float:
            return summary(bench, algorithm, graph, config)["computeMillis"]

        ours, leiden = map(median, zip(*((millis("detect"), millis("leiden")) for _ in range(bench.repeats))))
        peer: list = ["", "", "", ""]
        if graph.path.stat().st_size < 1_500_000:
            single, theirs = bench.median(lambda: millis("detect", concurrency=1)), graph_tool_peer.fit("planted", graph.path)["seconds"] * MS
            peer = [single, theirs, *report.speedup(f"{graph.name}, graph-tool", theirs / single, 20)]
        report.row(graph.name, ours, leiden, f"{ours / leiden:.1f}", report.check(graph.name, ours <= 10 * leiden, "at most 10"), *peer)


def updates(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Change", "Median ms", "Mean ms", "Full runs", "detect.write ms")
    for graph in bench.graphs(["lfr-100k", "com-dblp"]):
        found = measure_updates(bench, "cover", bench.copy(graph), "CALL detect.write('community')")
        for change, f in found["changes"].items():
            report.row(graph.name, change, f["median"] * MS, f["mean"] * MS, f["full"], found["write"] * MS)


SUITES = {"detect-planted": planted, "detect-real": real, "detect-speed": speed, "detect-updates": updates}
