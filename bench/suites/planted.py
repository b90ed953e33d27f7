"""The LFR generator, balanced partitioning, and the chart of accuracy against mixing."""

from statistics import mean, median

import networkit as nk
import numpy as np
import pymetis
from scipy.sparse import coo_matrix
from sklearn.metrics import adjusted_mutual_info_score

from contests import summary
from harness import HERE, Bench
from suites.structure import timed


def lfr(bench: Bench) -> None:
    def peer():
        model = nk.generators.LFRGenerator(1_000_000)
        model.generatePowerlawDegreeSequence(20, 200, -2)
        model.generatePowerlawCommunitySizeSequence(20, 1000, -1)
        model.setMu(0.3)
        model.run()

    report, config = bench.report, {"nodes": 1_000_000, "maxDegree": 200, "maxCommunity": 1000, "mixing": 0.3}
    report.table("Edges", "cgdb ms", "Storing ms", "NetworKit ms", "Ratio", "Target", "Mixing", "Target")
    ours, theirs = bench.query(bench.empty("lfr.db"), "CALL generate.lfr($config)", config=config).rows()[0], timed(peer)[0] * 1000
    report.row(ours["relationshipCount"], ours["computeMillis"], ours["writeMillis"], theirs,
               *report.speedup("speed", theirs / ours["computeMillis"], 2),
               ours["mixing"], report.check("mixing", abs(ours["mixing"] - 0.3) <= 0.01, "0.3 ± 0.01"))


def partition(bench: Bench) -> None:
    """Mean cuts and median times over the seeds, on both sides. A graph of over a million edges gets one seed a repeat."""
    report = bench.report
    report.table("Graph", "Parts", "cgdb cut", "METIS cut", "Ratio", "Target", "cgdb ms", "METIS ms", "Ratio", "Target")
    for graph in bench.graphs(["power", "pgp", "facebook_combined", "wiki-Vote", "lfr-10k", "email-Enron", "road-usroads",
                               "com-dblp", "web-cnr-2000", "mesh-1m"]):
        matrix = coo_matrix((np.ones(len(graph.ends)), tuple(graph.ends.T)), shape=(graph.n, graph.n))
        matrix = (matrix + matrix.T).tocsr()
        adjacency = pymetis.CSRAdjacency(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64))
        for parts in (2, 8, 64):
            ours, theirs = [], []
            for seed in range(1, 1 + (bench.repeats if len(graph.ends) > 1e6 else bench.seeds)):
                row = summary(bench, "partition", graph, {"communities": parts, "weight": None, "randomSeed": seed})
                ours.append((row["details"]["cut"], row["computeMillis"]))
                options = pymetis.Options(seed=seed)  # its k-way method, whose imbalance is 0.03 too
                seconds, (cut, _) = timed(lambda: pymetis.part_graph(parts, adjacency, recursive=False, options=options))
                theirs.append((cut, seconds * 1000))
            cuts = [mean(cut for cut, _ in runs) for runs in (ours, theirs)]
            millis = [median(millis for _, millis in runs) for runs in (ours, theirs)]
            what, ratio = f"{graph.name}, {parts}", max(cuts[0], 1) / max(cuts[1], 1)
            report.row(graph.name, parts, *map(round, cuts), ratio, report.check(what, ratio <= 1.05, "1.05"),
                       *millis, *report.speedup(what, millis[1] / millis[0], 1))


METHODS = {"leiden": "#0072b2", "louvain": "#56b4e9", "infomap": "#d55e00", "walktrap": "#009e73",
           "labelPropagation": "#e69f00", "fastGreedy": "#cc79a7", "leadingEigenvector": "#777777"}
MIXINGS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]


def accuracy(bench: Bench) -> None:
    """Rewrites docs/accuracy.svg."""
    scores: dict[str, list[float]] = {method: [] for method in METHODS}
    bench.report.table("Mixing", *METHODS)
    for mixing in MIXINGS:
        runs = [agreement(bench, mixing, seed) for seed in range(bench.seeds)]
        for method, figures in scores.items():
            figures.append(mean(run[method] for run in runs))
        bench.report.row(mixing, *(f"{figures[-1]:.2f}" for figures in scores.values()))
    (HERE.parent / "docs/accuracy.svg").write_text(chart(scores))


def agreement(bench: Bench, mixing: float, seed: int) -> dict:
    script = f"CALL generate.lfr({{mixing: {mixing}, randomSeed: {seed}}});"
    script += "".join(f"CALL {method}.write('{method}');" for method in METHODS) + "MATCH (n) RETURN properties(n) AS labels"
    nodes = [row["labels"] for row in bench.cgdb("--format=jsonl", "-c", script).rows() if "labels" in row]
    return {method: adjusted_mutual_info_score([n["truth"] for n in nodes], [n[method] for n in nodes]) for method in METHODS}


def chart(scores: dict) -> str:
    def x(mixing): return round(10 + 550 * mixing)
    def y(score): return round(270 - 250 * score)

    marks = [f'<path d="M65 {y(s)}H450" stroke="#ddd"/><text x="57" y="{y(s) + 4}" text-anchor="end">{s}</text>' for s in (0, 0.25, 0.5, 0.75, 1)]
    marks += [f'<text x="{x(m)}" y="290" text-anchor="middle">{m}</text>' for m in MIXINGS]
    for i, (method, colour) in enumerate(METHODS.items()):
        points = " ".join(f"{x(m)},{y(s)}" for m, s in zip(MIXINGS, scores[method]))
        marks.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
                     f'<path d="M468 {24 + 20 * i}h18" stroke="{colour}" stroke-width="3"/><text x="492" y="{28 + 20 * i}">{method}</text>')
    return "\n".join(['<svg xmlns="http://www.w3.org/2000/svg" width="620" height="320" font-family="sans-serif" font-size="12">',
                      '<rect width="620" height="320" fill="white"/><text x="257" y="310" text-anchor="middle">mixing</text>',
                      '<text transform="translate(18 145) rotate(-90)" text-anchor="middle">AMI with the planted communities</text>',
                      *marks, "</svg>\n"])


SUITES = {"lfr": lfr, "partition": partition, "accuracy": accuracy}
