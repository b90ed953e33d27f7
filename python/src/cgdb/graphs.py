"""Turns the graphs of other libraries into tables of edges and of nodes."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from . import foreign, frames
from .errors import ArgumentError

Wanted = Callable[[str], bool]

_END_NAMES = [("source", "target"), ("src", "dst"), ("from", "to")]


@dataclass
class Tables:
    """A graph whose nodes are integers: places in nodes or, if that is None, the caller's own ids."""

    nodes: Sequence[Hashable] | None
    sources: Any
    targets: Any
    edge_columns: dict[str, Any]
    node_columns: dict[str, Any] = field(default_factory=dict)
    directed: bool | None = None  # None if the graph does not say


def to_tables(graph: Any, wanted: Wanted, source: Any, target: Any) -> Tables:
    """Takes only the attributes that are wanted."""
    if foreign.is_frame(graph):
        return _from_frame(frames.columns(graph, keep_unnamed_index=False), wanted, source, target)
    if source is not None or target is not None:
        raise ArgumentError("source and target name the columns of a frame")
    if foreign.is_a(graph, "networkx", "Graph"):
        return _from_networkx(graph, wanted)
    if foreign.is_a(graph, "igraph", "Graph"):
        return _from_igraph(graph, wanted)
    if foreign.is_a(graph, "scipy.sparse", "sparray") or foreign.is_a(graph, "scipy.sparse", "spmatrix"):
        return _from_matrix(graph)
    if foreign.is_a(graph, "numpy", "ndarray") and graph.ndim == 2 and graph.shape[0] == graph.shape[1]:
        raise ArgumentError("a square array may be a matrix or a list of edges", "give scipy.sparse.csr_array(array), or array.tolist()")
    if hasattr(type(graph), "__iter__") and not isinstance(graph, str | dict):
        edges = graph.tolist() if foreign.is_a(graph, "numpy", "ndarray") else list(graph)
        if all(isinstance(edge, tuple | list) and len(edge) in (2, 3) for edge in edges) and not _has_keys(graph):
            rest = [edge[2] if len(edge) == 3 else None for edge in edges]
            attributes = [third if isinstance(third, Mapping) else {"weight": third} for third in rest]
            return _from_objects([edge[0] for edge in edges], [edge[1] for edge in edges], _attribute_columns(attributes, wanted))
    hint = "give a frame of edges, a list of (u, v) or (u, v, weight), a graph of NetworkX or igraph, or a sparse matrix"
    raise ArgumentError(f"cannot cluster this {type(graph).__name__}", hint)


def _has_keys(edges: Any) -> bool:
    """The edges of a multigraph of NetworkX may end with their keys, which are no weights."""
    return foreign.is_a(edges, "networkx.classes.reportviews", "OutMultiEdgeView") or getattr(edges, "keys", None) is True


def _integers(values: Iterable[int | None]) -> pa.Array:
    return pa.array(values, pa.int64())


def _from_frame(named: list[tuple[str, Any]], wanted: Wanted, source: Any, target: Any) -> Tables:
    places = _find_ends([name for name, _ in named], wanted, source, target)
    columns = {name: frames.to_column(name, column) for i, (name, column) in enumerate(named) if wanted(name) and i not in places}
    ends = [named[place] for place in places]
    sources, targets = (_plain_ids(*end) for end in ends)
    if sources is not None and targets is not None:
        if all(pa.types.is_integer(ids.type) and ids.type != pa.uint64() for ids in (sources, targets)):
            return Tables(None, sources, targets, columns)
        if sources.type == targets.type:
            return _from_ids(sources, targets, columns)
    sources, targets = (column.to_pylist() if isinstance(column, pa.ChunkedArray) else column.to_list() for _, column in ends)
    return _from_objects(sources, targets, columns)


def _from_ids(sources: pa.ChunkedArray, targets: pa.ChunkedArray, columns: dict[str, Any]) -> Tables:
    """Numbers the ids in their order, as an import does, so that the order of the rows does not change the labels."""
    from pyarrow import compute  # which is slow to import

    coded = pa.chunked_array(sources.chunks + targets.chunks, sources.type).combine_chunks().dictionary_encode()
    order = compute.sort_indices(coded.dictionary)
    places = compute.sort_indices(order).cast(pa.int64()).take(coded.indices)
    return Tables(coded.dictionary.take(order).to_pylist(), places[: len(sources)], places[len(sources) :], columns)


def _plain_ids(name: str, column: Any) -> pa.ChunkedArray | None:
    """Gives a column of integers or of text, which Arrow hands back unchanged, and otherwise None."""
    if foreign.is_a(column, "pandas", "Series") or foreign.is_a(column, "pandas", "Index"):
        values = getattr(column.dtype, "categories", column)
        if values.dtype.kind not in "iu" and sys.modules["pandas"].api.types.infer_dtype(values) != "string":
            return None
    elif foreign.is_a(column, "polars", "Series") and column.dtype.is_object():
        return None
    ids = pa.chunked_array(frames.to_column(name, column))
    kind = ids.type.value_type if pa.types.is_dictionary(ids.type) else ids.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        kind = pa.large_string()
    elif not pa.types.is_integer(kind):
        return None
    return ids if ids.type == kind else ids.cast(kind)


def _find_ends(names: list[str], wanted: Wanted, source: Any, target: Any) -> list[int]:
    hint = f"name them with source= and target=; the columns are {', '.join(names)}"
    if source is not None or target is not None:
        ends = [frames.column_name(source), frames.column_name(target)]
        if ends[0] == ends[1] or not set(ends) <= set(names):
            raise ArgumentError(f"source={source!r} and target={target!r} are not two of the frame's columns", hint)
        return [names.index(end) for end in ends]
    folded = [name.lower() for name in names]
    for pair in _END_NAMES:
        if set(pair) <= set(folded):
            return [folded.index(end) for end in pair]
    free = [i for i, name in enumerate(names) if len(names) == 2 or not wanted(name)]
    if len(free) != 2:
        raise ArgumentError("cannot tell which columns hold the ends of the edges", hint)
    return free


def _from_objects(sources: list[Any], targets: list[Any], columns: dict[str, Any]) -> Tables:
    """None and NaN are no node, so that the import refuses their rows."""
    nodes = [node for node in dict.fromkeys(sources + targets) if node is not None and not foreign.is_missing(node) and node == node]  # noqa: PLR0124
    places = {node: i for i, node in enumerate(nodes)}
    return Tables(nodes, _integers(map(places.get, sources)), _integers(map(places.get, targets)), columns)


def _attribute_columns(rows: Sequence[Mapping[Any, Any]], wanted: Wanted) -> dict[str, Any]:
    keys = [key for key in set().union(*rows) if wanted(str(key))]
    return {str(key): frames.to_array(str(key), [row.get(key) for row in rows]) for key in keys}


def _from_networkx(graph: Any, wanted: Wanted) -> Tables:
    places = {node: i for i, node in enumerate(graph)}
    sources, targets, attributes = [], [], []
    for source, target, data in graph.edges(data=True):
        sources.append(places[source])
        targets.append(places[target])
        attributes.append(data)
    return Tables(list(places), _integers(sources), _integers(targets), _attribute_columns(attributes, wanted),
                  _attribute_columns(list(graph.nodes.values()), wanted), graph.is_directed())


def _from_igraph(graph: Any, wanted: Wanted) -> Tables:
    nodes = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
    if len(set(nodes)) < len(nodes):
        raise ArgumentError("two vertices have one name", "delete the attribute name, and the labels are keyed by index")
    edges = graph.get_edgelist()
    edge_columns, node_columns = (
        {name: frames.to_array(name, items[name]) for name in items.attributes() if wanted(name)} for items in (graph.es, graph.vs)
    )
    sources, targets = (_integers([edge[end] for edge in edges]) for end in (0, 1))
    return Tables(nodes, sources, targets, edge_columns, node_columns, graph.is_directed())


def _from_matrix(matrix: Any) -> Tables:
    """A symmetric matrix is undirected, and gives each edge once."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError(f"an adjacency matrix is square, and this has the shape {matrix.shape}")
    matrix = matrix.astype(float).tocsr()
    directed = bool((matrix != matrix.T).nnz)
    entries = matrix.tocoo()
    kept = (entries.data != 0) & (directed | (entries.row <= entries.col))
    sources, targets, weights = (pa.array(part[kept]) for part in (entries.row, entries.col, entries.data))
    return Tables(range(matrix.shape[0]), sources, targets, {"weight": weights}, directed=directed)
