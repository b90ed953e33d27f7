"""cgdb.cluster, against NetworkX's own answers."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import cgdb


def groups(labels):
    members = {}
    for node, label in labels.items():
        for community in label if isinstance(label, list) else [label]:
            members.setdefault(community, set()).add(node)
    return set(map(frozenset, members.values()))


def sets(communities):
    return set(map(frozenset, communities))


def test_every_form_of_a_weighted_graph_gives_the_best_partition():
    graph = nx.karate_club_graph()
    frame = nx.to_pandas_edgelist(graph)
    for form in (
        graph, frame, pl.from_pandas(frame), frame.set_axis(["u", "v", "Weight"], axis=1), list(graph.edges(data="weight")),
        igraph.Graph.from_networkx(graph), nx.to_scipy_sparse_array(graph), sparse.lil_matrix(nx.to_numpy_array(graph)),
    ):
        assert nx.community.modularity(graph, groups(cgdb.cluster(form, trials=10))) == pytest.approx(0.4449, abs=1e-4)


def test_nodes_are_any_hashables_and_may_be_isolated():
    graph = nx.Graph([(1, "1"), ((0, 1), frozenset()), ("NA", 2.5), (2**70, -1)])
    graph.add_node(str, anything=object())
    graph.edges[1, "1"]["anything"] = object()
    assert groups(cgdb.cluster(graph, "components")) == sets(nx.connected_components(graph))


@pytest.mark.parametrize("ids", [
    pd.Series(["NA", "7", "", "é"]), pd.Series(["d", "c", "b", "a"], dtype="category"), pd.Series([-1, 2**62, 0, 5]),
    pd.Series([2**64 - 1, 1, 2, 3], dtype="uint64"), pd.Series([0.5, 1.0, 2.0**60, 3.0]), pd.Series([1, "1", 2.5, "a"], dtype=object),
    pd.Series(pd.date_range("2024-01-01", periods=4)), pd.Series([(0, 1), (1, 0), (0, 0), (1, 1)]),
], ids=lambda ids: str(ids.dtype))
def test_a_frames_ids_come_back_as_they_are(ids):
    frame = pd.DataFrame({0: ids[:2].array, 1: ids[2:].array, 2: object()})
    assert groups(cgdb.cluster(frame, "components", source=0, target=1)) == sets(zip(frame[0], frame[1]))


def test_the_labels_are_those_that_a_database_gives(db):
    frame = nx.to_pandas_edgelist(nx.les_miserables_graph())
    db.import_edges(frame)
    stored = dict(map(tuple, db.query("CALL leiden() YIELD node, community RETURN node.id, community")))
    assert cgdb.cluster(frame.sample(frac=1, random_state=1)) == stored


def test_columns_of_different_types_share_ids():
    assert groups(cgdb.cluster(pd.DataFrame({"a": [1, 2], "b": [2.0, 3.0]}), "components")) == sets([[1, 2, 3]])


def test_weights_parallel_edges_and_attributes_count():
    square = nx.MultiGraph()
    square.add_edges_from([(0, 1), (2, 3)], weight=1, id=9, colour="red")
    square.add_edges_from([(1, 2), (3, 0)] * 3, weight=1, id=1, colour="blue")
    across, along = sets([[1, 2], [3, 0]]), sets([[0, 1], [2, 3]])
    for form in (square, nx.to_pandas_edgelist(square), igraph.Graph.from_networkx(square)):
        assert groups(cgdb.cluster(form)) == across
        assert groups(cgdb.cluster(form, weight="id")) == along
        assert groups(cgdb.cluster(form, "components", relationshipFilter="r.colour = 'red'")) == along
    assert groups(cgdb.cluster(nx.to_pandas_edgelist(square).rename(columns={"id": "Weight"}), weight="Weight")) == along
    nx.set_node_attributes(square, {0: 5, 1: 6, 2: 7, 3: 8}, "id")
    assert set(cgdb.cluster(square, nodeFilter="n.id > 6")) == {2, 3}


def test_a_directed_graph_is_clustered_with_its_directions():
    graph = nx.gnp_random_graph(10, 0.25, seed=7, directed=True)
    undirected = nx.community.modularity(graph, groups(cgdb.cluster(graph, "optimal", directed=False)))
    for form in (graph, igraph.Graph.from_networkx(graph), nx.to_scipy_sparse_array(graph)):
        assert nx.community.modularity(graph, groups(cgdb.cluster(form, "optimal"))) > undirected


def test_a_cover_gives_lists():
    graph = nx.les_miserables_graph()
    labels = cgdb.cluster(graph, "kclique", k=4)
    assert groups(labels) == sets(nx.community.k_clique_communities(graph, 4)) and labels["Napoleon"] == []


def test_a_cap_bounds_the_sizes():
    assert max(map(len, groups(cgdb.cluster(nx.les_miserables_graph(), maxCommunitySize=np.int64(5))))) <= 5


def test_igraphs_names_are_the_keys():
    assert groups(cgdb.cluster(igraph.Graph.TupleList([("a", "b"), ("c", "d")]))) == sets(["ab", "cd"])


def test_graphs_without_edges():
    assert cgdb.cluster(nx.Graph()) == cgdb.cluster([]) == cgdb.cluster(pd.DataFrame(columns=["a", "b"])) == {}
    assert groups(cgdb.cluster(sparse.csr_array((2, 2)))) == sets([[0], [1]])


@pytest.mark.parametrize(("graph", "options", "message"), [
    (pd.DataFrame({"when": [1], "p": [1], "q": [2]}), {}, "source= and target="),
    (pd.DataFrame({"a": [1, np.nan], "b": [2, 3]}), {}, "row 2 has no source"),
    (pl.DataFrame({"a": ["x", "y"], "b": ["y", None]}), {}, "row 2 has no target"),
    (sparse.csr_array((2, 3)), {}, "square"),
    (np.eye(2), {}, "may be a matrix or a list of edges"),
    ([(1, 2, -1)], {}, "negative"),
    ([(1, 2)], {"algorithm": "lieden"}, "leiden"),
    ([(1, 2)], {"algorithm": "x`() //"}, "not the name"),
    ([(1, 2)], {"resolutoin": 1}, "resolution"),
])
def test_bad_input_is_named(graph, options, message):
    with pytest.raises(cgdb.Error, match=message):
        cgdb.cluster(graph, **options)


def test_edges_may_be_any_collection():
    graph = nx.les_miserables_graph()
    assert cgdb.cluster(graph.edges(data=True)) == cgdb.cluster(list(graph.edges(data="weight")))
    assert cgdb.cluster(np.array([[1, 2], [2, 3], [7, 8]]), "components") == {1: 0, 2: 0, 3: 0, 7: 1, 8: 1}
    for ambiguous in (np.eye(3), nx.MultiGraph(graph).edges, nx.MultiGraph(graph).edges(keys=True)):
        with pytest.raises(cgdb.ArgumentError):
            cgdb.cluster(ambiguous)


def test_errors_name_the_callers_nodes():
    with pytest.raises(cgdb.Error, match=r"\('cy'\)-\[:EDGE\]->\('ann'\)"):
        cgdb.cluster([("ann", "bob", 1), ("cy", "ann", -1)])
    with pytest.raises(cgdb.Error, match=r"\(-7\)-\[:EDGE\]->\(3\)"):
        cgdb.cluster(pd.DataFrame({"source": [3, -7], "target": [2, 3], "weight": [1, -1]}))
    with pytest.raises(cgdb.InputError, match="skip_bad_rows=True leaves out"):
        cgdb.connect().import_edges(pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}))
