"""Signed modularity against leidenalg's two layers."""

import time
from statistics import mean

import igraph as ig
import leidenalg
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from contests import summary
from graphs import Graph
from harness import Bench

REAL = ["bitcoin-alpha", "bitcoin-otc", "wiki-RfA"]
# factions, nodes in each, friends and enemies that each node draws, and the share of signs that are flipped
PLANTED = [(2, 2000, 4, 4, 0.1), (3, 2000, 1, 5, 0.02), (10, 1000, 5, 4, 0.1), (100, 500, 6, 2, 0.1)]


def planted(bench: Bench, factions: int, size: int, friends: int, enemies: int, noise: float) -> tuple[Graph, np.ndarray]:
    random, nodes = np.random.default_rng(bench.library.seed), np.arange(factions * size)
    sources = np.repeat(nodes, friends + enemies)
    hostile = np.tile(np.arange(friends + enemies), len(nodes)) >= friends
    faction = (sources + hostile * random.integers(1, factions, len(sources))) % factions
    targets = random.integers(size, size=len(sources)) * factions + faction
    weights = np.where(hostile ^ (random.random(len(sources)) < noise), -1, 1)
    graph = Graph(f"{factions}-factions", bench.scratch / f"{factions}-factions.txt")
    np.savetxt(graph.path, np.column_stack([sources, targets, weights])[sources != targets], fmt="%d")
    return graph, nodes % factions


def layers_of(graph: Graph) -> list[ig.Graph]:
    """The positive and the negative pairs, both with positive weights."""
    whole = ig.Graph(n=graph.n, edges=graph.ends, edge_attrs={"weight": graph.weights})
    whole.simplify(loops=False, combine_edges="sum")
    layers = [whole.subgraph_edges(edges, delete_vertices=False) for edges in (whole.es.select(weight_gt=0), whole.es.select(weight_lt=0))]
    layers[1].es["weight"] = [-weight for weight in layers[1].es["weight"]]
    return layers


def signed_modularity(layers: list[ig.Graph], labels: list[int]) -> float:
    positive, negative = (sum(layer.es["weight"]) for layer in layers)
    return (positive * layers[0].modularity(labels, "weight") - negative * layers[1].modularity(labels, "weight")) / (positive + negative)


def two_layers(layers: list[ig.Graph], seed: int) -> tuple[float, float]:
    """leidenalg's milliseconds and score. This partition type leaves the layers unscaled, as signed modularity does."""
    start = time.perf_counter()
    partitions = [leidenalg.RBConfigurationVertexPartition(layer, weights="weight") for layer in layers]
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed)
    optimiser.optimise_partition_multiplex(partitions, layer_weights=[1, -1])
    return (time.perf_counter() - start) * 1000, signed_modularity(layers, partitions[0].membership)


def signed(bench: Bench) -> None:
    report, seeds = bench.report, range(1, bench.seeds + 1)
    report.table("Graph", "Effort", "cgdb ms", "Q", "AMI", "leidenalg ms", "Q", "Target", "Ratio", "Target")
    real = [(bench.library.get(name), None) for name in REAL if name in bench.library.real]
    for graph, truth in [*real, *(planted(bench, *model) for model in PLANTED)]:
        bench.cgdb("import", bench.empty(f"{graph.name}.db"), graph.path, "--label=Node")  # one kind of node, even if few are rated
        layers = layers_of(graph)
        their_time, their_score = np.mean([two_layers(layers, seed) for seed in seeds], axis=0)
        for effort in ["default", "fast"]:
            configs = [{"signed": True, "effort": effort, "randomSeed": seed} for seed in seeds]
            ours = mean(summary(bench, "leiden", graph, config)["computeMillis"] for config in configs)
            statement = "CALL leiden($config) YIELD node, community RETURN community ORDER BY node.id"
            runs = [[row["community"] for row in bench.query(bench.database(graph), statement, config=config).rows()] for config in configs]
            score = mean(signed_modularity(layers, labels) for labels in runs)
            recovered = "" if truth is None else f"{mean(adjusted_mutual_info_score(truth, labels) for labels in runs):.3f}"
            name = f"{graph.name}, {effort}"
            report.row(graph.name, effort, ours, f"{score:.4f}", recovered, their_time, f"{their_score:.4f}",
                       report.check(name, round(score, 4) >= round(their_score, 4), "no worse"), *report.speedup(name, their_time / ours, 10))


SUITES = {"signed": signed}
