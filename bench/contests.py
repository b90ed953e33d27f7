"""The two kinds of suite that most algorithms need. Declare one in a file under suites/."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import geometric_mean, mean, median

import peers
from graphs import Graph
from harness import Bench, communities_of
from score import score

# The graphs that the speed of a near-linear method is judged on.
LARGE = ["com-dblp", "web-cnr-2000", "lfr-100k", "lfr-100k-hard", "rmat-18", "mesh-1m", "lfr-1m"]


def summary(bench: Bench, algorithm: str, graph: Graph, config: dict) -> dict:
    """The summary row of a run in a new process."""
    return bench.query(bench.database(graph), f"CALL {algorithm}.stats($config)", config=config).rows()[0]


def labels(bench: Bench, algorithm: str, graph: Graph, config: dict, column: str = "community") -> list[list[int]]:
    """The communities that a run streams."""
    statement = f"CALL {algorithm}($config) YIELD node, {column} RETURN node.id, {column}"
    return communities_of(bench.query(bench.database(graph), statement, config=config).rows())


@dataclass(kw_only=True)
class Contest:
    algorithm: str
    config: dict | Callable[[Graph], dict] = field(default_factory=dict)
    fallback: str = "lfr-10k"  # the graph to use when none of the contest's own is to be had

    def config_for(self, graph: Graph) -> dict:
        return self.config(graph) if callable(self.config) else self.config


@dataclass(kw_only=True)
class Race(Contest):
    """computeMillis, each time in a new process, against a peer's time."""

    peer: str
    graphs: list[str]
    each: float | None = None  # the least ratio on every graph
    overall: float | None = None  # the least geometric mean of the ratios

    def __call__(self, bench: Bench) -> None:
        report, ratios = bench.report, []
        report.table("Graph", "cgdb ms", "Communities", "Q", f"{self.peer} ms", "Communities", "Q", "Ratio", "Target")
        for graph in bench.graphs(self.graphs, self.fallback):
            config = self.config_for(graph)
            ours, theirs = [], []
            for _ in range(bench.repeats):  # in turns, so that a slow spell of the machine falls on both
                found = summary(bench, self.algorithm, graph, config)
                seconds, communities = peers.run(self.algorithm, self.peer, graph, config)
                ours.append(found["computeMillis"])
                theirs.append(seconds * 1000)
            ratios.append(median(theirs) / median(ours))
            report.row(graph.name, median(ours), found["communityCount"], found["modularity"],
                       median(theirs), len(communities), score(graph, communities).get("modularity", ""),
                       *report.speedup(graph.name, ratios[-1], self.each))
        if len(ratios) > 1:
            report.row("geometric mean", *[""] * 6, *report.speedup("geometric mean", geometric_mean(ratios), self.overall))


@dataclass(kw_only=True)
class Quality(Contest):
    """A figure of score.py for the streamed labels, against the best of the peers, as means over the seeds."""

    peers: list[str]
    graphs: list[str] | None = None  # by default every real graph
    measure: str = "modularity"
    tolerance: float = 0.003  # how far below the best peer cgdb may be
    least: float = 0.0  # and what it must reach in any case
    excess: float | None = None  # in their place, where lower is better: by what share cgdb may be above the best peer
    column: str = "community"  # "communities" for an overlapping algorithm

    def __call__(self, bench: Bench) -> None:
        report = bench.report
        report.table("Graph", f"cgdb {self.measure}", *self.peers, "Lead", "Target")
        for graph in bench.graphs(self.graphs or bench.library.real, self.fallback):
            config, seeds = self.config_for(graph), range(1, bench.seeds + 1)
            runs = (labels(bench, self.algorithm, graph, config | {"randomSeed": seed}, self.column) for seed in seeds)
            ours = mean(score(graph, communities)[self.measure] for communities in runs)
            theirs = [mean(score(graph, peers.run(self.algorithm, peer, graph, config)[1])[self.measure] for _ in seeds)
                      for peer in self.peers]
            if self.excess is None:
                bar = max([self.least, *(figure - self.tolerance for figure in theirs)])
                lead, met = ours - max(theirs, default=ours), ours >= bar
            else:
                bar = min(theirs) * (1 + self.excess)
                lead, met = min(theirs) - ours, ours <= bar
            report.row(graph.name, *(f"{figure:.4f}" for figure in [ours, *theirs]), f"{lead:+.4f}" if theirs else "",
                       report.check(graph.name, met, f"{bar:.4f}"))
