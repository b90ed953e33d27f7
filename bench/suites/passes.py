"""Clustering in passes, under a budget that the graph does not fit, against the same run in memory."""

from harness import Bench, communities_of, typical
from score import score

GRAPHS = ["pgp", "facebook_combined", "wiki-Vote", "email-Enron", "road-usroads", "Cornell5", "com-dblp", "web-cnr-2000", "lfr-1m"]
# The budget holds the nodes with a little to spare, and about half of the loaded edges.
NODE_BYTES, EDGE_BYTES = 48, 5
# Under this, the process is mostly the program itself.
LEAST_JUDGED_BUDGET = 90e6


def passes(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Method", "Budget MB", "Passes", "Q", "% of Q in memory", "Target", "ms", "In memory", "Times", "Target",
                 "Peak MB", "In memory", "Target")
    for graph in bench.graphs(GRAPHS):
        budget = NODE_BYTES * graph.n + EDGE_BYTES * len(graph.ends)
        flags = (bench.database(graph), "--format=jsonl")
        for algorithm in ["louvain", "leiden"]:
            statement, limit, name = f"CALL {algorithm}.stats()", f"--memory={budget // 1000}KB", f"{graph.name}, {algorithm}"
            loaded, scanned = (typical([bench.cgdb(*flags, *more, "-c", statement) for _ in range(bench.repeats)]) for more in ([], [limit]))
            found = scanned.rows()[0]
            rows = bench.cgdb(*flags, limit, "-c", f"CALL {algorithm}() YIELD node, community RETURN node.id, community").rows()
            figures = score(graph, communities_of(rows))
            share, times = figures["modularity"] / loaded.rows()[0]["modularity"], scanned.seconds / loaded.seconds
            report.row(graph.name, algorithm, budget / 1e6, found["details"]["passes"], f"{figures['modularity']:.4f}", f"{100 * share:.1f}",
                       report.check(name, share >= 0.99 and figures["disconnected"] == 0, "99%, connected"),
                       scanned.seconds * 1000, loaded.seconds * 1000, times, report.check(name, times <= 5, "5 at most"),
                       scanned.peak_bytes / 1e6, loaded.peak_bytes / 1e6,
                       report.check(name, scanned.peak_bytes <= 1.3 * budget, "1.3 budgets") if budget >= LEAST_JUDGED_BUDGET else "")


SUITES = {"passes": passes}
