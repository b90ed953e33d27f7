"""Clusters a graph that is not stored, in a temporary database."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from . import frames, graphs
from .database import connect
from .errors import ArgumentError, Error

# This leaves the caller's attributes free to be called id.
_ID = "cgdb_id"


def cluster(graph: Any, algorithm: str = "leiden", *, source: Any = None, target: Any = None, **options: Any) -> dict[Any, Any]:
    """Gives each node's label or, from an overlapping algorithm, its list of labels.

    graph is a frame of edges, a list of (u, v) or (u, v, weight), a graph of NetworkX or igraph, or a sparse matrix of
    SciPy. The options are those of the algorithm's procedure, such as resolution or maxCommunitySize.
    """
    if not algorithm.isidentifier():
        raise ArgumentError(f"{algorithm!r} is not the name of an algorithm")
    if options.get("weight") is not None:
        options["weight"] = frames.column_name(options["weight"])
    tables = graphs.to_tables(graph, lambda name: _is_used(name, options), source, target)
    if not tables.nodes and not len(tables.sources):
        return {}
    if tables.directed is not None:  # the order of an undirected edge's ends means nothing
        options["directed"] = tables.directed and options.get("directed", True)
    with connect() as db, _naming_nodes(tables.nodes):
        if tables.nodes:
            db.import_nodes(_table({"id": pa.array(range(len(tables.nodes)))}, tables.node_columns, options), id_property=_ID)
        edges = _table({"source": tables.sources, "target": tables.targets}, tables.edge_columns, options)
        db.import_edges(edges, id_property=_ID)
        found = db.query("CALL db.procedures() YIELD name, columns WHERE toLower(name) = toLower($name) RETURN columns[1]", name=algorithm)
        label = found.value() if found else "community"
        result = db.query(f"CALL `{algorithm}`($options) YIELD node, {label} RETURN node.{_ID}, {label}", options=options)
    ids = result.column(0)
    return dict(zip(ids if tables.nodes is None else map(tables.nodes.__getitem__, ids), result.column(1)))


@contextmanager
def _naming_nodes(nodes: Sequence[Hashable] | None) -> Iterator[None]:
    """Has an error name the caller's nodes, and not the numbers that stand for them."""

    def name(found: re.Match[str]) -> str:
        return f"({found[1] if nodes is None else repr(nodes[int(found[1])])})"

    try:
        yield
    except Error as error:
        text, error.message = (re.sub(rf"\(:Node \{{{_ID}: (-?\d+)\}}\)", name, part) for part in (str(error), error.message))
        error.args = (text,)
        raise


def _is_default_weight(attribute: str, options: dict[str, Any]) -> bool:
    return "weight" not in options and attribute.lower() == "weight"


def _is_used(attribute: str, options: dict[str, Any]) -> bool:
    """An attribute is sent only if it is the weight or an option mentions it, since others may be anything at all."""
    if _is_default_weight(attribute, options):
        return True
    texts = [text for given in options.values() for text in (given.values() if isinstance(given, dict) else [given])]
    return any(isinstance(text, str) and re.search(rf"(?<!\w){re.escape(attribute)}(?!\w)", text) for text in texts)


def _table(keys: dict[str, Any], attributes: dict[str, Any], options: dict[str, Any]) -> pa.Table:
    """Marks the attributes as plain properties, whatever they are called. The default weight is for the import to find."""
    return pa.table(keys | {name if _is_default_weight(name, options) else f"property:{name}": c for name, c in attributes.items()})
