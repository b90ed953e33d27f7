"""Writes the generated benchmark graphs. Node ids and edge order are shuffled, as in real exports."""

from pathlib import Path

import networkit as nk
import numpy as np
from scipy.spatial import Delaunay

from score import groups


def edges_of(graph: nk.Graph) -> np.ndarray:
    return np.fromiter(graph.iterEdges(), dtype=(np.int64, 2), count=graph.numberOfEdges())


def lfr(n: int, mu: float):
    """In a small graph, the largest degree and community shrink to suit."""
    model = nk.generators.LFRGenerator(n)
    model.generatePowerlawDegreeSequence(20, min(200, n // 10), -2)
    model.generatePowerlawCommunitySizeSequence(20, min(1000, n // 5), -1)
    model.setMu(mu)
    model.run()
    return edges_of(model.getGraph()), np.array(model.getPartition().getVector())


def rmat(scale: int, rng: np.random.Generator):
    """Graph500's skewed degrees, with no community structure to speak of."""
    ends = np.zeros((16 << scale, 2), dtype=np.int64)
    for _ in range(scale):
        quadrant = rng.choice(4, size=len(ends), p=[0.57, 0.19, 0.19, 0.05])
        ends = ends * 2 + np.column_stack([quadrant // 2, quadrant % 2])
    return ends, None


def mesh(n: int, rng: np.random.Generator):
    """A planar graph with long paths, like a road network."""
    corners = Delaunay(rng.random((n, 2))).simplices.astype(np.int64)
    return np.vstack([corners[:, [0, 1]], corners[:, [1, 2]], corners[:, [0, 2]]]), None


MODELS = {
    "lfr-450": lambda rng: lfr(450, 0.3),
    "lfr-2k": lambda rng: lfr(2_000, 0.3),
    "lfr-10k": lambda rng: lfr(10_000, 0.3),
    "lfr-40k": lambda rng: lfr(40_000, 0.3),
    "lfr-100k": lambda rng: lfr(100_000, 0.3),
    "lfr-100k-hard": lambda rng: lfr(100_000, 0.6),
    "lfr-400k": lambda rng: lfr(400_000, 0.3),
    "lfr-1m": lambda rng: lfr(1_000_000, 0.3),
    "rmat-18": lambda rng: rmat(18, rng),
    "mesh-1m": lambda rng: mesh(1_000_000, rng),
}


def write(path: Path, model, seed: int) -> None:
    threads = nk.getMaxNumberOfThreads()
    nk.setNumberOfThreads(1)  # so that the seed fixes the graph
    nk.setSeed(seed, False)
    rng = np.random.default_rng(seed)
    ends, truth = model(rng)
    nk.setNumberOfThreads(threads)

    ends = np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1)
    span = int(ends.max()) + 1
    ends = np.column_stack(np.divmod(np.unique(ends[:, 0] * span + ends[:, 1]), span))
    kept = rng.permutation(np.unique(ends))
    new_id = np.empty(span, dtype=np.int64)
    new_id[kept] = np.arange(len(kept))
    path.parent.mkdir(parents=True, exist_ok=True)
    if truth is not None:
        lines = (" ".join(map(str, members)) + "\n" for members in groups(truth[kept].tolist()))
        path.with_suffix(".truth.txt").write_text("".join(lines))
    partial = path.with_suffix(".partial")
    np.savetxt(partial, new_id[rng.permutation(ends)], fmt="%d")
    partial.rename(path)
