"""Scores communities against a graph and its ground truth, with none of cgdb's code."""

from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.special import entr
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score


def groups(labels) -> list[list[int]]:
    """Turns one label a node into one list of nodes a community."""
    members = defaultdict(list)
    for node, label in enumerate(labels):
        members[label].append(node)
    return list(members.values())


def labels_of(communities: list[list[int]], n: int) -> np.ndarray | None:
    """One label a node, or None where the communities overlap or leave a node out."""
    labels = np.full(n, -1)
    for label, members in enumerate(communities):
        labels[members] = label
    return labels if sum(map(len, communities)) == n and labels.min() >= 0 else None


def best_match_f1(ours: list[list[int]], theirs: list[list[int]]) -> float:
    """The mean, over ours, of the best F1 against any of theirs."""
    homes = defaultdict(list)
    for index, members in enumerate(theirs):
        for node in members:
            homes[node].append(index)
    total = 0.0
    for members in ours:
        shared = Counter(index for node in members for index in homes[node])
        total += max((2 * k / (len(members) + len(theirs[i])) for i, k in shared.items()), default=0)
    return total / max(len(ours), 1)


def codelength(volume: np.ndarray, cut: np.ndarray, strength: np.ndarray) -> float:
    """The two-level map equation in bits, from each community's and each node's share of the edges' ends."""
    def entropy(shares) -> float:
        return float(entr(shares).sum() / np.log(2))

    return entropy(strength) + 2 * entropy(cut) - entropy(cut.sum()) - entropy(cut + volume)


def score(graph, communities: list[list[int]]) -> dict:
    """The count; modularity, codelength, normalizedCut and disconnected for a partition; f1, nmi and ari where the graph has a truth."""
    n, ends, w, truth = graph.n, graph.ends, graph.all_weights, graph.truth
    figures: dict = {"communities": len(communities)}
    labels = labels_of(communities, n)
    if labels is not None:
        inside = labels[ends[:, 0]] == labels[ends[:, 1]]
        volume = np.bincount(labels[ends].ravel(), np.repeat(w, 2))
        figures["modularity"] = float(w[inside].sum() / w.sum() - ((volume / (2 * w.sum())) ** 2).sum())
        cut = np.bincount(labels[ends[~inside]].ravel(), np.repeat(w[~inside], 2), len(volume))
        figures["codelength"] = codelength(*(sums / (2 * w.sum()) for sums in (volume, cut, np.bincount(ends.ravel(), np.repeat(w, 2)))))
        figures["normalizedCut"] = float((cut[volume > 0] / volume[volume > 0]).sum())
        internal = coo_matrix((np.ones(inside.sum()), tuple(ends[inside].T)), shape=(n, n))
        piece = connected_components(internal, directed=False)[1]
        pieces_of = np.bincount(labels[np.unique(piece, return_index=True)[1]])
        figures["disconnected"] = int((pieces_of > 1).sum())
    if truth:
        figures["f1"] = (best_match_f1(communities, truth) + best_match_f1(truth, communities)) / 2
        planted = labels_of(truth, n)
        if labels is not None and planted is not None:
            figures["nmi"] = float(normalized_mutual_info_score(planted, labels))
            figures["ari"] = float(adjusted_rand_score(planted, labels))
    return figures
