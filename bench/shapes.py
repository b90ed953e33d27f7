"""Graphs of several shapes, at any size, for the sweep. Each has Node nodes with a `truth`, and EDGE relationships.

Each relationship of a timed shape has a time `at`, from 0 to 999.
"""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np


@dataclass
class Shape:
    ids: list
    truth: np.ndarray
    ends: np.ndarray
    weights: np.ndarray | None = None
    times: np.ndarray | None = None
    subgraph: dict = field(default_factory=dict)  # the options that choose what is clustered
    more: dict[str, str] = field(default_factory=dict)  # further files, by name
    grown: bool = False  # stored by statements, not by an import

    def pairs(self) -> list[list]:
        return [[self.ids[u], self.ids[v]] for u, v in self.ends.tolist()]

    def write(self, folder: Path) -> list[Path]:
        columns = {name: values.tolist() for name, values in [("weight", self.weights), ("at", self.times)] if values is not None}
        edges = table(",".join(["source", "target", *columns]), (pair + rest for pair, *rest in zip(self.pairs(), *columns.values())))
        files = {"nodes.csv": table("id,truth", zip(self.ids, self.truth.tolist())), "edges.csv": edges, **self.more}
        for name, text in files.items():
            (folder / name).write_text(text)
        return [folder / name for name in files]


def table(header: str, rows) -> str:
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def groups(edges: int, nodes: int, size: int, mixing: float, random: np.random.Generator) -> Shape:
    """Groups of one size in shuffled places. Some edges are repeats or loops, as in real data."""
    nodes -= nodes % size
    source = random.integers(nodes, size=edges)
    within = source - source % size + random.integers(size, size=edges)
    target = np.where(random.random(edges) < mixing, random.integers(nodes, size=edges), within)
    place = random.permutation(nodes)
    return Shape(list(range(nodes)), np.argsort(place) // size, place[np.column_stack([source, target])])


def planted(edges: int, random: np.random.Generator) -> Shape:
    """Communities of 100, with text ids and decimal weights."""
    shape = groups(edges, edges // 10, 100, 0.25, random)
    shape.ids = [f"acct-{node * 2654435761 % 2**32:08x}" for node in shape.ids]
    shape.weights = random.integers(1, 50_000, size=edges) / 100
    return shape


def mixed(edges: int, random: np.random.Generator) -> Shape:
    """Two labels and three types, of which half of the edges are clustered."""
    shape = groups(edges // 2, edges // 20, 100, 0.25, random)
    shape.weights = random.integers(1, 10, size=edges // 2)
    shape.subgraph = {"nodeLabels": "Node", "relationshipTypes": "EDGE"}
    for kind, label in [("USES", "Device"), ("KNOWS", "Node")]:
        ends = random.integers(len(shape.ids), size=(edges // 4, 2)).tolist()
        shape.more[f"{kind}.csv"] = table(f":START_ID(Node),:END_ID({label}),:TYPE", (pair + [kind] for pair in ends))
    return shape


def hubs(edges: int, random: np.random.Generator) -> Shape:
    """Timed. Half of the edges lead to hubs, the largest of which, node 0, has about a tenth of all nodes' edges."""
    shape = groups(edges, edges // 5, 50, 0.1, random)
    shape.ends[::2, 1] = (random.zipf(1.25, size=len(shape.ends[::2])) - 1) % len(shape.ids)
    shape.times = random.integers(1000, size=edges)
    return shape


def islands(edges: int, random: np.random.Generator) -> Shape:
    """Components of at most five nodes, as in entity resolution."""
    return groups(edges, edges // 2, 5, 0, random)


def grown(edges: int, random: np.random.Generator) -> Shape:
    """Communities of 100 in a database that statements built, with inserts and deletes."""
    shape = groups(edges, edges // 10, 100, 0.25, random)
    shape.weights, shape.grown = random.integers(1, 10, size=edges), True
    return shape


def part_of(all_ends: np.ndarray, edges: int, random: np.random.Generator) -> Shape:
    """Timed. The part of a real graph among its first nodes, renumbered so that node 0 has the most edges."""
    ends = all_ends[np.argsort(all_ends.max(axis=1), kind="stable")[:edges]]
    by_degree = np.argsort(-np.bincount(ends.ravel()), kind="stable")
    return Shape(list(range(len(by_degree))), by_degree // 50, np.argsort(by_degree)[ends], times=random.integers(1000, size=len(ends)))


SHAPES = {make.__name__: make for make in (planted, mixed, hubs, islands, grown)}
