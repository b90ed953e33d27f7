"""The methods that build a dendrogram, and edge betweenness."""

import time
from dataclasses import dataclass

from contests import Quality, Race
from harness import Bench

WALKTRAP_GRAPHS = ["ca-GrQc", "facebook_combined", "pgp", "wiki-Vote", "lfr-10k"]


def approximate_walktrap(bench: Bench) -> None:
    """The approximate method against the exact one."""
    report = bench.report
    report.table("Graph", "Exact ms", "Q", "Approximate ms", "Q", "Difference", "Target")
    for graph in bench.graphs(WALKTRAP_GRAPHS):
        exact, rough = (bench.query(bench.database(graph), "CALL walktrap.stats({method: $method})", method=method).rows()[0]
                        for method in ["exact", "approximate"])
        difference = rough["modularity"] - exact["modularity"]
        report.row(graph.name, exact["computeMillis"], exact["modularity"], rough["computeMillis"], rough["modularity"],
                   f"{difference:+.4f}", report.check(graph.name, abs(difference) <= 0.01, "within 0.01"))


@dataclass
class Footprint:
    """The time and the peak memory of a method that has no peer at this size."""

    statement: str

    def __call__(self, bench: Bench) -> None:
        report = bench.report
        report.table("Graph", "cgdb ms", "Communities", "Peak MB", "Target")
        for graph in bench.graphs(["com-dblp"], "lfr-100k"):
            process = bench.query(bench.database(graph), self.statement)
            summary = process.rows()[0]
            report.row(graph.name, summary["computeMillis"], summary["communityCount"], process.peak_bytes / 1e6,
                       report.check(graph.name, process.peak_bytes < 2e9, "under 2 GB"))


def edge_betweenness(bench: Bench) -> None:
    """cgdb's whole process, as the procedure has no summary row, against igraph's call alone."""
    report = bench.report
    report.table("Graph", "cgdb ms", "igraph ms", "Highest score", "Ratio", "Target")
    statement = "CALL edgeBetweenness() YIELD betweenness RETURN max(betweenness) AS highest"
    for graph in bench.graphs(["power", "pgp", "lfr-10k"]):
        ours, theirs = bench.query(bench.database(graph), statement), graph.igraph
        start = time.perf_counter()
        highest = max(theirs.edge_betweenness())
        seconds = time.perf_counter() - start
        report.row(graph.name, ours.seconds * 1000, seconds * 1000,
                   report.check(graph.name, abs(ours.rows()[0]["highest"] / highest - 1) < 1e-9, "equal"),
                   *report.speedup(graph.name, seconds / ours.seconds, 2))


SUITES = {
    "walktrap": Race(algorithm="walktrap", peer="igraph", graphs=WALKTRAP_GRAPHS, each=4),
    "walktrap-quality": Quality(algorithm="walktrap", peers=["igraph"], graphs=["football", "lesmis", "ca-GrQc", "pgp"]),
    "walktrap-approximate": approximate_walktrap,
    "walktrap-large": Footprint("CALL walktrap.stats({method: 'approximate'})"),
    "fastGreedy": Race(algorithm="fastGreedy", peer="igraph", graphs=["jazz", "pgp", "road-usroads", "lfr-10k", "email-Enron"], each=2),
    "girvanNewman": Race(algorithm="girvanNewman", peer="igraph", graphs=["polbooks", "football", "jazz"], each=2),
    "edgeBetweenness": edge_betweenness,
    "ravasz": Footprint("CALL ravasz.stats()"),
    "linkClustering": Footprint("CALL linkClustering.stats()"),
}
