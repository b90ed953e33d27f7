"""The benchmark's graphs, as files and in each peer's own form.

NAME.txt has a line "u v" or "u v weight" for each undirected edge, and every id from 0 up occurs.
NAME.truth.txt, if there is one, has the members of one known community on each line.
"""

import gzip
import random
from functools import cached_property
from pathlib import Path

import igraph as ig
import infomap
import networkit as nk
import networkx as nx
import numpy as np
from scipy.sparse import csr_matrix

import generate


class Graph:
    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path = name, path

    @cached_property
    def table(self) -> np.ndarray:
        return np.loadtxt(self.path, ndmin=2)

    @cached_property
    def ends(self) -> np.ndarray:
        return self.table[:, :2].astype(np.int64)

    @cached_property
    def n(self) -> int:
        return int(self.ends.max()) + 1

    @cached_property
    def weights(self) -> list[float] | None:
        return self.table[:, 2].tolist() if self.table.shape[1] > 2 else None

    @cached_property
    def all_weights(self) -> np.ndarray:
        return np.ones(len(self.ends)) if self.weights is None else np.array(self.weights)

    @cached_property
    def truth(self) -> list[list[int]]:
        """The known communities, if there are any."""
        path = self.path.with_suffix(".truth.txt")
        if not path.exists():
            return []
        return [[int(word) for word in line.split()] for line in path.read_text().splitlines() if line.strip()]

    @cached_property
    def igraph(self) -> ig.Graph:
        return ig.Graph(n=self.n, edges=self.ends)

    @cached_property
    def networkit(self) -> nk.Graph:
        graph = nk.Graph(self.n, weighted=self.weights is not None)
        graph.addEdges((self.all_weights, tuple(self.ends.T.astype(np.uint64, order="C"))))
        graph.sortEdges()
        return graph

    @cached_property
    def networkx(self) -> nx.Graph:
        return nx.Graph(self.ends.tolist())

    @cached_property
    def sklearn(self) -> csr_matrix:
        half = csr_matrix((self.all_weights, tuple(self.ends.T.astype(np.int32))), shape=(self.n, self.n))
        return half + half.T

    @property
    def infomap(self) -> infomap.Infomap:
        network = infomap.Infomap(silent=True, two_level=True, seed=random.randrange(1, 1 << 30))
        network.add_links([(u, v, w) for (u, v), w in zip(self.ends.tolist(), self.all_weights.tolist())])
        return network


class Library:
    """The generated graphs, each made on first use and kept, and those in a folder of real ones."""

    def __init__(self, cache: Path, seed: int, real: Path | None, scratch: Path) -> None:
        self.cache = cache if seed == 1 else cache / f"seed-{seed}"
        self.seed, self.folder, self.scratch = seed, real, scratch
        files = [*real.glob("*.txt"), *real.glob("*.txt.gz")] if real else []
        stems = {path.name.removesuffix(".gz").removesuffix(".txt") for path in files}
        self.real = sorted(stem for stem in stems if "." not in stem and stem not in generate.MODELS)

    def names(self) -> list[str]:
        return [*self.real, *generate.MODELS]

    def file(self, name: str) -> Path | None:
        """A file of the real folder, unpacked if need be."""
        if self.folder is None:
            return None
        plain, packed, unpacked = self.folder / name, self.folder / f"{name}.gz", self.scratch / name
        if plain.exists():
            return plain.resolve()
        if packed.exists() and not unpacked.exists():
            unpacked.write_bytes(gzip.decompress(packed.read_bytes()))
        return unpacked if packed.exists() else None

    def get(self, name: str) -> Graph:
        if name in self.real and (real := self.file(f"{name}.txt")):
            self.file(f"{name}.truth.txt")
            return Graph(name, real)
        path = self.cache / f"{name}.txt"
        if not path.exists():
            generate.write(path, generate.MODELS[name], self.seed)
        return Graph(name, path)
