"""cgdb.spark on a master and two workers of one core and 1.5 GB each, on loopback. bench/spark_jobs.py has the jobs.

Each job runs once. SPARK_EDGES lists the sizes of the planted graphs, in millions of edges, such as 2,10,50.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphs import Graph
from harness import HERE, Bench
from score import groups, score

PACKAGES = ["python=3.11", "pip", "hatchling", "pyspark=4.1", "pyarrow", "pandas", "openjdk=17"]
QUALITY = ["ca-GrQc", "email-Eu-core", "polblogs", "com-amazon-sub", "pgp", "facebook_combined", "wiki-Vote", "road-usroads", "email-Enron",
           "Cornell5", "com-dblp", "web-cnr-2000", "lfr-10k", "lfr-100k", "lfr-100k-hard"]
GRAPHX_ROUNDS, GRAPHX_PARTITION_EDGES = 10, 500_000
GRAPHX_DEGREE = 5000  # its time at a node grows with the square of the degree


class Job(NamedTuple):
    method: str
    graph: Graph
    options: dict


def leiden(graph: Graph, **options) -> Job:
    return Job("cgdb", graph, options)


def graphx(graph: Graph) -> Job:
    return Job("graphx", graph, {"rounds": GRAPHX_ROUNDS, "partitions": max(len(graph.ends) // GRAPHX_PARTITION_EDGES, 2)})


class Cluster:
    def __init__(self, bench: Bench) -> None:
        environment = Path(os.environ["PEERS_DIR"]) / "spark"
        self.bench, self.python, site = bench, environment / "bin/python", bench.scratch / "spark-site"
        self.variables = os.environ | {"PYTHONPATH": str(site), "JAVA_HOME": str(environment / "lib/jvm"), "PATH": f"{environment / 'bin'}:{os.environ['PATH']}"}
        if not self.python.exists():
            subprocess.run(["micromamba", "create", "-y", "-q", "-p", environment, "-c", "conda-forge", *PACKAGES], check=True)
        if not site.exists():
            flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--root-user-action=ignore"]
            subprocess.run([self.python, "-m", "pip", "install", *flags, "--target", site, HERE.parent / "python"], check=True)

    def run(self, *jobs: Job) -> list[dict]:
        """Starts a cluster for some jobs. Gives the figures and scores of each, up to the first that fails."""
        folder = self.bench.empty("spark")
        folder.mkdir()
        orders = [{"method": job.method, "edges": str(job.graph.path), "labels": str(folder / str(i)), "options": job.options} for i, job in enumerate(jobs)]
        command: list[str | Path] = [self.python, "-m", "cgdb.spark.loopback", self.python, "-P", HERE / "spark_jobs.py", json.dumps(orders)]
        done = subprocess.run(command, env=self.variables, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print("A job failed:", *[line for line in done.stderr.splitlines() if "Error" in line or "Exception" in line][:5], sep="\n", file=sys.stderr)
        results = []
        for i, line in enumerate(line for line in done.stdout.splitlines() if line.startswith("{")):
            rows = np.loadtxt(folder / str(i), dtype=np.int64)
            results.append(json.loads(line) | score(jobs[i].graph, groups(rows[rows[:, 0].argsort(), 1].tolist())))
        return results


def planted(bench: Bench, sizes: str) -> Iterator[Graph]:
    for millions in os.environ.get("SPARK_EDGES", sizes).split(","):
        path = bench.scratch / "planted.txt"
        with open(path, "wb") as file:
            script = f"go run ./bench/planted -edges {int(float(millions) * 1e6)} | tail -n +2 | tr , ' '"
            subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=HERE.parent, stdout=file, check=True)
        yield Graph(f"planted-{millions}m", path)


def spark(bench: Bench) -> None:
    report, cluster = bench.report, Cluster(bench)
    report.table("Graph", "leiden, s", "GraphX, s", "Ratio", "Target", "Q", "GraphX's Q", "Bytes shuffled an edge", "GraphX's")
    for graph in planted(bench, "3"):
        edges, [ours] = len(graph.ends), cluster.run(leiden(graph))
        match cluster.run(graphx(graph)):
            case [theirs]:
                report.row(graph.name, ours["seconds"], theirs["seconds"], *report.speedup(graph.name, theirs["seconds"] / ours["seconds"], 2),
                           ours["modularity"], theirs["modularity"], ours["shuffled"] / edges, theirs["shuffled"] / edges)
            case _:
                report.row(graph.name, ours["seconds"], "failed", None, None, ours["modularity"], None, ours["shuffled"] / edges, None)


def spark_scale(bench: Bench) -> None:
    report, cluster = bench.report, Cluster(bench)
    report.table("Graph", "s", "Q", "Disconnected", "Contractions", "Rounds", "Bytes shuffled an edge", "Task MB", "Python worker MB", "Executor MB")
    for graph in planted(bench, "3,12,50"):
        [ours] = cluster.run(leiden(graph))
        report.row(graph.name, ours["seconds"], ours["modularity"], ours["disconnected"], ours["levels"], ours["rounds"],
                   ours["shuffled"] / len(graph.ends), *(ours[kind] / 1e6 for kind in ["task", "worker", "executor"]))


def spark_quality(bench: Bench) -> None:
    """With so few edges left to one machine, the cluster does nearly all the work."""
    report, graphs = bench.report, list(bench.graphs(QUALITY))
    raced = [graph for graph in graphs if np.bincount(graph.ends.ravel()).max() <= GRAPHX_DEGREE]
    results = Cluster(bench).run(*(leiden(graph, finishEdges=len(graph.ends) // 200) for graph in graphs), *map(graphx, raced))
    theirs = {graph.name: result["modularity"] for graph, result in zip(raced, results[len(graphs):], strict=True)}
    report.table("Graph", "s", "Contractions", "Rounds", "Q", "% of Q on one machine", "Target", "GraphX's Q")
    for graph, ours in zip(graphs, results, strict=False):
        share = ours["modularity"] / bench.query(bench.database(graph), "CALL leiden.stats()").rows()[0]["modularity"]
        met = share >= 0.99 and ours["disconnected"] == 0 and ours["levels"] >= 2
        report.row(graph.name, ours["seconds"], ours["levels"], ours["rounds"], f"{ours['modularity']:.4f}", f"{100 * share:.1f}",
                   report.check(graph.name, met, "99%, connected"), theirs.get(graph.name))


SUITES = {"spark": spark, "spark-scale": spark_scale, "spark-quality": spark_quality}
