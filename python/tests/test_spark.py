"""These start a master and two workers on loopback, and need Java. They skip without pyspark."""

import math
import os
import signal

import networkx as nx
import pyarrow as pa
import pytest

import cgdb

pytest.importorskip("pyspark")

from pyspark.sql import SparkSession

import cgdb.spark
from cgdb.spark import loopback

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")  # PySpark leaves its sockets to the collector

TRIANGLES = list(zip("abcdefc", "bcaefdd"))


@pytest.fixture(scope="module")
def spark():
    with loopback.start() as variables, pytest.MonkeyPatch.context() as patch:
        for name, setting in variables.items():
            patch.setenv(name, setting)
        settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def graph():
    graph = nx.planted_partition_graph(12, 40, 0.4, 0.004, seed=1)
    nx.set_edge_attributes(graph, {(u, v): 0.1 * (1 + (u + v) % 7) for u, v in graph.edges}, "weight")
    return nx.relabel_nodes(graph, lambda v: (v - 100) * 10**15)


@pytest.fixture(scope="module")
def edges(spark, graph):
    return spark.createDataFrame(list(graph.edges(data="weight")), "src long, dst long, weight double")


@pytest.fixture(scope="module")
def labels(edges):
    stages = []
    labels = dict(cgdb.spark.cluster(edges, "louvain", finishEdges=1000, partitions=2, progress=stages.append).collect())
    assert [stage.round for stage in stages] == sorted({stage.round for stage in stages})
    assert {"moving", "contracting", "connecting"} <= {stage.stage for stage in stages}
    return labels


def groups(labels):
    return sorted(sorted(members) for members in nx.utils.groups(labels).values())


def executors(spark):
    """The process of each executor, which is the parent of the daemon that forks Python's workers."""
    def executor(_):
        with open(f"/proc/{os.getppid()}/stat") as daemon:
            return int(daemon.read().rpartition(")")[2].split()[1])

    return set(spark.sparkContext.range(8, numSlices=8).map(executor).collect())


def test_it_finds_the_planted_groups_on_two_executors(spark, graph, labels):
    assert groups(labels) == sorted(map(sorted, (((v - 100) * 10**15 for v in group) for group in graph.graph["partition"])))
    assert spark.sparkContext.defaultParallelism == 2
    assert not spark.sparkContext._jsc.getPersistentRDDs()


@pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="finds the executors in /proc")
def test_other_partitions_and_a_lost_executor_change_nothing(spark, edges, labels):
    victims = [executors(spark).pop()]

    def kill(progress):
        if progress.stage == "contracting" and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    assert dict(cgdb.spark.cluster(edges.repartition(3), "louvain", finishEdges=1000, partitions=3, progress=kill).collect()) == labels
    assert not victims


def test_text_ids_loops_and_parallel_edges_with_checkpoints(spark, tmp_path):
    spark.sparkContext.setCheckpointDir(str(tmp_path))
    rows = [(u * 3 + "é", v * 3 + "é", None) for u, v in 2 * TRIANGLES] + [("lone", "lone", "2.5"), ("x", "aaaé", "0")]
    found = cgdb.spark.cluster(spark.createDataFrame(rows, "`a.b` string, To string, w string"), source="a.b", target="to", weight="w")
    assert found.dtypes == [("id", "string"), ("community", "bigint")]
    assert groups(dict(found.collect())) == [["aaaé", "bbbé", "cccé"], ["dddé", "eeeé", "fffé"], ["lone"], ["x"]]
    assert any(tmp_path.glob("*/rdd-*/part-*"))


def test_no_edges_give_no_labels(spark):
    assert cgdb.spark.cluster(spark.createDataFrame([], "src int, dst int")).collect() == []


@pytest.mark.parametrize("weight", [-1.5, math.nan, "heavy"])
def test_a_bad_weight_is_the_error_that_it_is_on_one_machine(spark, weight):
    table = pa.table({"src": ["a"], "dst": ["b"], "weight": [weight]})
    with pytest.raises(cgdb.Error) as local:
        cgdb.cluster(table)
    with pytest.raises(type(local.value), match=r"\('a'\)-->\('b'\)") as remote:
        cgdb.spark.cluster(spark.createDataFrame(table))
    assert remote.value.message.partition("('b')")[2] in local.value.message


@pytest.mark.parametrize(("schema", "options", "kind", "message"), [
    ("src long, dst long", {}, cgdb.InputError, r"\(1\)-->\(null\) has no dst"),
    ("src long, other long", {}, cgdb.InputError, "no column named dst"),
    ("src long, dst double", {}, cgdb.InputError, "must be integers or text"),
    ("src long, dst long", {"algorithm": "infomap"}, cgdb.ArgumentError, "'leiden' or 'louvain'"),
    ("src long, dst long", {"resolution": 0}, cgdb.ArgumentError, "resolution of leiden on Spark must be a finite number above 0"),
    ("src long, dst long", {"finish_edges": 5}, cgdb.ArgumentError, "finishEdges"),
])
def test_bad_input(spark, schema, options, kind, message):
    with pytest.raises(kind, match=message):
        cgdb.spark.cluster(spark.createDataFrame([(1, None)], schema), **options)


@pytest.mark.parametrize("communities", [12, 3])
def test_the_labels_come_home_whole_or_as_a_slice(spark, fresh, edges, labels, communities):
    chosen = sorted(set(labels.values()))[-communities:]
    wanted = {node: community for node, community in labels.items() if community in chosen}
    nodes = spark.createDataFrame(list(wanted.items()), "id long, lake long")
    inside = edges.join(nodes, edges.src == nodes.id, "semi").join(nodes, edges.dst == nodes.id, "semi")
    fresh.import_edges(inside.toArrow())
    fresh.import_nodes(nodes.toArrow())
    fresh.query("CALL leiden.write('community', {seedProperty: 'lake', keepSeeds: true})")
    assert dict(map(tuple, fresh.query("MATCH (n) RETURN n.id, n.community"))) == wanted
