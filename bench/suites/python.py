"""The Python package, as a wheel that is installed outside the checkout and run with no PATH. bench/frames.py has the jobs."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from graphs import Graph
from harness import HERE, Bench

PACKAGES = ["python=3.11", "pip", "hatchling", "pyarrow", "pandas", "python-igraph=1.0.0", "graspologic-native=1.2.5", "neo4j-python-driver=6.1"]
STATEMENTS = "CALL leiden.write('community'); MATCH (n) RETURN n.id AS id, n.community AS community"


class Installed:
    def __init__(self, bench: Bench) -> None:
        environment = Path(os.environ["PEERS_DIR"]) / "frames"
        self.python, self.site, self.database = environment / "bin/python", bench.scratch / "site", bench.scratch / "frames.db"
        if not self.python.exists():
            subprocess.run(["micromamba", "create", "-y", "-q", "-p", environment, "-c", "conda-forge", *PACKAGES], check=True)
        flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--root-user-action=ignore"]
        if not self.site.exists():
            subprocess.run([self.python, "-m", "pip", "install", *flags, "--target", self.site, HERE.parent / "python"], check=True)

    def command(self, script: str, *arguments: str | Path) -> list[str | Path]:
        return ["env", "-i", f"PYTHONPATH={self.site}", "PATH=", self.python, "-P", HERE / script, *arguments]

    def run(self, job: str, graph: Graph) -> dict:
        return json.loads(subprocess.check_output(self.command("frames.py", job, graph.path, self.database)))


def round_trip(bench: Bench, installed: Installed) -> None:
    """The command line imports the text file, and then clusters it and prints the labels as CSV. Python starts from a frame."""
    report = bench.report
    report.table("Graph", "Command line, s", "Python, s", "Ratio", "Target", "Point query, ms", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        commands, ours = [], []
        for _ in range(bench.repeats):
            path = bench.empty("frames.db")
            commands.append(bench.cgdb("import", path, graph.path).seconds + bench.cgdb(path, "--format=csv", "-c", STATEMENTS).seconds)
            bench.empty("frames.db")
            ours.append(installed.run("store", graph)["seconds"])
        ratio = statistics.median(ours) / statistics.median(commands)
        point = 1000 * bench.median(lambda: installed.run("look-up", graph)["seconds"])
        report.row(graph.name, statistics.median(commands), statistics.median(ours), f"{ratio:.2f}x",
                   report.check(f"{graph.name} from a frame", ratio <= 1.3, "at most 1.3x"),
                   point, report.check(f"{graph.name} point query", point < 0.2, "under 0.2 ms"))


def cluster(bench: Bench, installed: Installed) -> None:
    """From a frame to a dictionary, with cgdb's process started inside the time."""
    report = bench.report
    report.table("Graph", "Peer", "cgdb, s", "Peer, s", "Ratio", "Target", "cgdb Q", "Peer Q", "cgdb's largest", "Peer's largest")
    for graph in bench.graphs(["com-dblp"], fallback="lfr-100k"):
        for job, peer in [("cgdb", "igraph"), ("cgdb-capped", "graspologic-native")]:
            ours, theirs = (sorted((installed.run(name, graph) for _ in range(bench.repeats)), key=lambda run: run["seconds"])[bench.repeats // 2]
                            for name in (job, peer))
            report.row(graph.name, peer, ours["seconds"], theirs["seconds"], *report.speedup(f"{graph.name} {peer}", theirs["seconds"] / ours["seconds"], 5),
                       ours["modularity"], theirs["modularity"], ours["largest"], theirs["largest"])


def python(bench: Bench) -> None:
    installed = Installed(bench)
    round_trip(bench, installed)
    cluster(bench, installed)


SUITES = {"python": python}
