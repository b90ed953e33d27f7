"""The peers' versions of each algorithm. A time is the algorithm's alone, on all cores, with the graph in memory."""

import time

import igraph as ig
import infomap
import networkit as nk
import networkx as nx
import numpy as np
from sklearn.cluster import spectral_clustering

from graphs import Graph
from score import groups

ig.set_random_number_generator(None)  # igraph's own generator is faster than Python's


def ran(algorithm):
    algorithm.run()
    return algorithm


def spectral(matrix, count: int) -> np.ndarray:
    """ARPACK factorises the matrix, which is the faster way only while the graph is small."""
    solver = "arpack" if matrix.nnz < 190_000 else "lobpcg"
    return spectral_clustering(matrix, n_clusters=count, eigen_solver=solver, random_state=0)


# algorithm -> peer -> the timed call. It gets the Graph's attribute of the peer's name, the weights and cgdb's config.
CALLS = {
    "louvain": {
        "networkit": lambda g, w, config: ran(nk.community.PLM(g)),
        "igraph": lambda g, w, config: g.community_multilevel(w),
    },
    "leiden": {
        "networkit": lambda g, w, config: ran(nk.community.ParallelLeiden(g)),
        "igraph": lambda g, w, config: g.community_leiden("modularity", w),
    },
    "labelPropagation": {
        "networkit": lambda g, w, config: ran(nk.community.PLP(g)),
        "igraph": lambda g, w, config: ig.VertexClustering(g, ig.GraphBase.community_label_propagation(g, w, variant="fast")),
    },
    "infomap": {
        "infomap": lambda g, w, config: ran(g),
        "igraph": lambda g, w, config: g.community_infomap(w, trials=1),
    },
    "components": {"networkit": lambda g, w, config: ran(nk.components.ConnectedComponents(g))},
    "kclique": {"networkx": lambda g, w, config: [sorted(c) for c in nx.community.k_clique_communities(g, config["k"])]},
    "walktrap": {"igraph": lambda g, w, config: g.community_walktrap(w)},
    "fastGreedy": {"igraph": lambda g, w, config: g.community_fastgreedy(w)},
    "leadingEigenvector": {"igraph": lambda g, w, config: g.community_leading_eigenvector(weights=w)},
    "spectral": {"sklearn": lambda g, w, config: spectral(g, config["communities"])},
    "spinglass": {"igraph": lambda g, w, config: g.community_spinglass(w)},
    "optimal": {"igraph": lambda g, w, config: g.community_optimal_modularity(w)},
    "girvanNewman": {"igraph": lambda g, w, config: g.community_edge_betweenness()},
}


def run(algorithm: str, peer: str, graph: Graph, config: dict) -> tuple[float, list[list[int]]]:
    """Returns the seconds and the communities."""
    own, weights = getattr(graph, peer), graph.weights
    for attempts_left in range(9, -1, -1):  # igraph's eigensolver fails from some random starts; only a success is timed
        start = time.perf_counter()
        try:
            result = CALLS[algorithm][peer](own, weights, config)
            break
        except ig.InternalError:
            if attempts_left == 0:
                raise
    return time.perf_counter() - start, communities_of(result)


def communities_of(result) -> list[list[int]]:
    if isinstance(result, ig.VertexDendrogram):
        result = result.as_clustering()
    if isinstance(result, ig.VertexClustering):
        return groups(result.membership)
    if isinstance(result, np.ndarray):
        return groups(result)
    if isinstance(result, infomap.Infomap):
        return groups(module for _, module in sorted(result.get_modules().items()))
    return result if isinstance(result, list) else groups(result.getPartition().getVector())
