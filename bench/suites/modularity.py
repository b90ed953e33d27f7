"""Louvain and Leiden."""

from contests import LARGE, Quality, Race, summary
from harness import Bench

# The modularity that VieClus 1.2 reached in 20 seconds, in one process.
VIECLUS = {"celegans_metabolic": 0.453209, "power": 0.940948, "pgp": 0.886693, "as-22july06": 0.678174, "astro-ph": 0.744956}


def timed_search(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Plain Q", "Q in 5 s", "cgdb ms", "VieClus's Q in 20 s", "Target")
    for graph in bench.graphs(VIECLUS):
        plain, found = summary(bench, "leiden", graph, {}), summary(bench, "leiden", graph, {"timeLimit": 5})
        goal = VIECLUS.get(graph.name, plain["modularity"])
        report.row(graph.name, f"{plain['modularity']:.6f}", f"{found['modularity']:.6f}", found["computeMillis"],
                   f"{goal:.6f}" if graph.name in VIECLUS else "", report.check(graph.name, found["modularity"] >= goal, "no worse"))


SUITES = {
    "louvain": Race(algorithm="louvain", peer="networkit", graphs=LARGE, each=3, overall=7),
    "louvain-quality": Quality(algorithm="louvain", peers=["networkit", "igraph"]),
    "leiden": Race(algorithm="leiden", peer="networkit", graphs=LARGE, each=3, overall=8),
    "leiden-quality": Quality(algorithm="leiden", peers=["networkit", "igraph"]),
    "leiden-timeLimit": timed_search,
}
