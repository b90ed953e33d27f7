"""Each classic method on a graph about as large as its peer can finish in a minute. The peer runs once."""

from collections.abc import Callable
from dataclasses import dataclass, field

import peers
from contests import labels, summary
from harness import Bench
from score import score


@dataclass
class Case:
    algorithm: str
    peer: str
    graph: str
    measure: str
    target: str = ""
    holds: Callable[[float, float], bool] | None = None  # given our figure and the peer's
    config: dict = field(default_factory=dict)


CASES = [
    Case("infomap", "infomap", "lfr-400k", "codelength", "within 0.3%", lambda ours, theirs: ours <= theirs * 1.003),
    Case("infomap", "igraph", "lfr-400k", "codelength", "within 0.3%", lambda ours, theirs: ours <= theirs * 1.003),
    Case("labelPropagation", "networkit", "lfr-1m", "nmi"),
    Case("labelPropagation", "igraph", "lfr-1m", "nmi", "within 0.001", lambda ours, theirs: ours >= theirs - 0.001),
    Case("components", "networkit", "lfr-1m", "communities", "equal", lambda ours, theirs: ours == theirs),
    # Ties, and igraph's merges that are not the best, make the two dendrograms differ.
    Case("fastGreedy", "igraph", "lfr-40k", "modularity"),
    Case("girvanNewman", "igraph", "lfr-450", "modularity", "equal", lambda ours, theirs: abs(ours - theirs) < 1e-9),
    Case("leadingEigenvector", "igraph", "lfr-100k", "modularity", "no lower", lambda ours, theirs: ours >= theirs - 1e-9),
    Case("spectral", "sklearn", "lfr-400k", "normalizedCut", "no worse", lambda ours, theirs: ours <= theirs + 1e-9, {"communities": 8}),
    Case("spinglass", "igraph", "lfr-2k", "modularity", "within 0.005", lambda ours, theirs: ours >= theirs - 0.005),
    Case("optimal", "igraph", "dolphins", "modularity", "equal", lambda ours, theirs: abs(ours - theirs) < 1e-9),
]


def classic_large(bench: Bench) -> None:
    report = bench.report
    report.table("Method", "Graph", "cgdb ms", "Peer", "ms", "Ratio", "Target", "Measure", "cgdb", "Peer's", "Target")
    for case in CASES:
        if case.graph not in bench.library.names():
            continue
        for graph in bench.graphs([case.graph]):
            what, run = f"{case.algorithm} against {case.peer}", (bench, case.algorithm, graph, case.config)
            millis = summary(*run)["computeMillis"]
            seconds, found = peers.run(case.algorithm, case.peer, graph, case.config)
            ours, theirs = (score(graph, communities)[case.measure] for communities in [labels(*run), found])
            report.row(case.algorithm, graph.name, millis, case.peer, seconds * 1000, *report.speedup(what, seconds * 1000 / millis, 2),
                       case.measure, *(f"{figure:.6g}" for figure in [ours, theirs]),
                       report.check(what, case.holds(ours, theirs), case.target) if case.holds else "")


SUITES = {"classic-large": classic_large}
