"""The overlapping methods: kclique and bigclam."""

import random

import numpy as np

import peers
from graphs import Graph
from harness import Bench, communities_of, typical
from score import score
from suites.updates import measure_updates

# NetworkX takes minutes, or all memory, on the other graphs.
WITH_NETWORKX = {("pgp", 4): None, ("com-dblp", 4): 25, ("lfr-10k", 4): None}
CLIQUE_SIZES = {"com-dblp": [3, 4, 6], "facebook_combined": [4, 10, 20, 35, 50, 66], "web-cnr-2000": [4, 10]}
LEAST_F1 = {"lfr-10k": 0.9, "lfr-100k": 0.9, "email-Eu-core": 0.34, "com-amazon-sub": 0.72}
MB = 1e6


def timed(bench: Bench, graph: Graph, algorithm: str, config: dict) -> tuple[float, float, float, list[list[int]]]:
    """Returns computeMillis, the milliseconds and megabytes of the whole process, and the communities."""
    database = bench.database(graph)
    runs = [bench.query(database, f"CALL {algorithm}.stats($config)", config=config) for _ in range(bench.repeats)]
    stream = bench.query(database, f"CALL {algorithm}($config) YIELD node, communities RETURN node.id, communities", config=config)
    compute, process = float(np.median([run.rows()[0]["computeMillis"] for run in runs])), typical(runs)
    return compute, process.seconds * 1000, process.peak_bytes / MB, communities_of(stream.rows())


def kclique(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "k", "Communities", "cgdb ms", "Peak MB", "networkx ms", "Ratio", "Target", "Sets")
    names = ["pgp", "com-dblp", "email-Enron", "wiki-Vote", "lfr-10k", "lfr-100k", "facebook_combined", "web-cnr-2000"]
    for graph in bench.graphs(names):
        for k in CLIQUE_SIZES.get(graph.name, [4]):
            compute, _, peak, ours = timed(bench, graph, "kclique", {"k": k})
            against: list[str | float] = [""] * 4
            if (graph.name, k) in WITH_NETWORKX:
                seconds, theirs = peers.run("kclique", "networkx", graph, {"k": k})
                against = [seconds * 1000, *report.speedup(graph.name, seconds * 1000 / compute, WITH_NETWORKX[graph.name, k]),
                           report.check(f"{graph.name} sets", sorted(map(sorted, ours)) == sorted(theirs), "equal")]
            report.row(graph.name, k, len(ours), compute, peak, *against)


def planted(bench: Bench, n: int, count: int, chance: float) -> Graph:
    """Each node is in one to six communities, whose pairs are linked by chance, and has one stray edge."""
    draw = random.Random(bench.library.seed)
    truth: list[list[int]] = [[] for _ in range(count)]
    edges = {tuple(sorted((v, (v + draw.randrange(1, n)) % n))) for v in range(n)}
    for v in range(n):
        for members in draw.sample(truth, draw.randint(1, 6)):
            edges.update((u, v) for u in members if draw.random() < chance)
            members.append(v)
    path = bench.scratch / f"overlaps-{n}-{count}.txt"
    np.savetxt(path, sorted(edges), fmt="%d")
    path.with_suffix(".truth.txt").write_text("".join(" ".join(map(str, members)) + "\n" for members in truth))
    return Graph(path.stem, path)


def bigclam(bench: Bench) -> None:
    """No package has a BigCLAM to run beside it, so igraph's Louvain is the yardstick."""
    report = bench.report
    report.table("Graph", "Asked for", "Found", "cgdb ms", "Process ms", "Peak MB", "igraph Louvain ms", "F1", "Target")
    overlaps = [] if bench.chosen else [planted(bench, *shape) for shape in [(1000, 30, 0.3), (5000, 250, 0.2), (2000, 300, 0.5)]]
    for graph in [*bench.graphs([*LEAST_F1, "com-dblp"]), *overlaps]:
        louvain = 1000 * bench.median(lambda: peers.run("louvain", "igraph", graph, {})[0])
        for count in [len(graph.truth), None] if graph.truth else [None]:
            compute, process, peak, found = timed(bench, graph, "bigclam", {"communities": count})
            f1, targets = score(graph, found).get("f1", ""), []
            if count and (least := 0.9 if graph in overlaps else LEAST_F1.get(graph.name)):
                targets.append(report.check(f"{graph.name} F1", f1 >= least, f"F1 {least}"))
            if count and graph.name == "lfr-10k":
                targets.append(report.check("lfr-10k time", compute <= 13 * louvain, "13 times Louvain"))
            if count and graph.name == "com-dblp":
                targets.append(report.check("com-dblp memory", peak < 2000, "2 GB"))
            report.row(graph.name, count or "", len(found), compute, process, peak, louvain, f1, "; ".join(targets))


def update_covers(bench: Bench) -> None:
    """recluster after one edge, commit included, against a full write. kclique must end just as a fresh run does."""
    report = bench.report
    report.table("Graph", "Clustering", "Change", "Median ms", "Mean ms", "Full runs", "Write ms", "Ratio of the mean", "Target")
    for graph in bench.graphs(["com-dblp"]):
        count = len(graph.truth) if graph.truth else "null"
        for algorithm, config in [("kclique", "{k: 3}"), ("kclique", "{k: 4}"), ("bigclam", f"{{communities: {count}}}")]:
            database, name = bench.copy(graph), f"{algorithm} `{config}`"
            found = measure_updates(bench, "cover", database, f"CALL {algorithm}.write('community', {config})")
            for change, f in found["changes"].items():
                least = 100 if (graph.name, algorithm) == ("com-dblp", "kclique") and change.startswith("insert") else None
                report.row(graph.name, name, change, f["median"] * 1000, f["mean"] * 1000, f["full"], found["write"] * 1000,
                           *report.speedup(f"{name} {change}", found["write"] / f["mean"], least))
            if algorithm == "kclique":
                kept, fresh = (sorted(map(sorted, communities_of(bench.query(database, statement).rows()))) for statement in [
                    "MATCH (n) RETURN n.id, n.community", f"CALL kclique({config}) YIELD node, communities RETURN node.id, communities"])
                report.row(graph.name, name, "all of them", *[""] * 5, report.check(f"{name} sets", kept == fresh, "as a fresh run"))


SUITES = {"kclique": kclique, "bigclam": bigclam, "update-covers": update_covers}
