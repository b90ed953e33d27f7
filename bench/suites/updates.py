"""Stored clusterings: what an update costs beside a full run, and how far its labels drift and churn."""

import random
import statistics
import subprocess
from functools import cache
from pathlib import Path

from graphs import Graph
from harness import HERE, Bench, run

WRITE = "CALL louvain.write('community')"
INSERT = "UNWIND $pairs AS p MATCH (a:Node {id: p[0]}), (b:Node {id: p[1]}) CREATE (a)-[:EDGE]->(b)"
STREAMS = ["CollegeMsg", "sx-mathoverflow"]
MS = 1000


@cache
def driver(scratch: Path) -> Path:
    subprocess.run(["go", "build", "-o", scratch / "updates", "./bench/updates"], cwd=HERE.parent, check=True)
    return scratch / "updates"


def measure_updates(bench: Bench, *arguments) -> dict:
    return run(driver(bench.scratch), *arguments).rows()[0]


def from_new_processes(bench: Bench, graph: Graph) -> dict:
    database, draw = bench.copy(graph), random.Random(1)
    write = bench.query(database, WRITE)
    n = write.rows()[0]["nodeCount"]

    def recluster() -> float:
        bench.query(database, INSERT, pairs=[[draw.randrange(n), draw.randrange(n)] for _ in range(100)])
        return bench.query(database, "CALL recluster('community')").seconds

    return {"coldWrite": write.seconds, "cold": statistics.median(recluster() for _ in range(9))}


def cost(bench: Bench) -> None:
    report = bench.report
    found = {graph.name: measure_updates(bench, "cost", bench.copy(graph)) | from_new_processes(bench, graph)
             for graph in bench.graphs(["lfr-100k", "lfr-1m", "mesh-1m", "rmat-18"])}

    report.table("Graph", "New edges", "Process", "recluster, ms", "Mode", "Moved", "louvain.write, ms", "Ratio", "Target")
    for name, f in found.items():
        for size in (10**power for power in range(6)):
            batch = f[str(size)]
            report.row(name, size, "open", batch["seconds"] * MS, batch["mode"], batch["moved"], f["write"] * MS,
                       *report.speedup(f"{name} open", f["write"] / batch["seconds"], 100 if (name, size) == ("lfr-1m", 100) else None))
        report.row(name, 0, "open", f["rewrite"] * MS, "a second write", "", f["write"] * MS, *report.speedup(f"{name} rewrite", f["write"] / f["rewrite"], None))
        report.row(name, 100, "new", f["cold"] * MS, "", "", f["coldWrite"] * MS,
                   *report.speedup(f"{name} new process", f["coldWrite"] / f["cold"], 10 if name == "lfr-1m" else None))

    report.table("Graph", "One insert", "No clustering, ms", "Stored, ms", "Live, ms", "Ratio", "Target")
    for name, f in found.items():
        ratio = f["live"] / f["plain"]
        report.row(name, "anywhere", f["plain"] * MS, f["logged"] * MS, f["live"] * MS, f"{ratio:.1f}x",
                   report.check(f"{name} live insert", ratio <= 3, "at most 3x") if name == "lfr-1m" else "")
        report.row(name, "at the hub", f["plainHub"] * MS, "", f["liveHub"] * MS, f"{f['liveHub'] / f['plainHub']:.1f}x", "")

    if {"lfr-100k", "lfr-1m"} <= found.keys():
        report.table("Cost", "lfr-100k, ms", "lfr-1m, ms", "Ratio", "Target")
        for what, figure in [("100 edges, open database", lambda f: f["100"]["seconds"]),
                             ("100 edges, new process", lambda f: f["cold"]), ("a live insert", lambda f: f["live"])]:
            small, large = figure(found["lfr-100k"]), figure(found["lfr-1m"])
            report.row(what, small * MS, large * MS, f"{large / small:.1f}x", report.check(what, large <= 2 * small, "at most 2x"))


def window(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Algorithm", "Full run, ms", "Move, ms", "Ratio", "Target", "Live insert, ms", "Through filters, ms", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        edges = [line.split()[:2] for line in graph.path.read_text().splitlines()]
        random.Random(1).shuffle(edges)
        timed = bench.scratch / "timed.csv"
        timed.write_text("source,target,at\n" + "".join(f"{u},{v},{at}\n" for at, (u, v) in enumerate(edges)))
        for algorithm in ["components", "louvain", "leiden"]:
            database = bench.empty("timed.db")
            bench.cgdb("import", database, timed)
            f = measure_updates(bench, "window", database, algorithm)
            name = f"{graph.name} {algorithm}"
            report.row(graph.name, algorithm, f["full"] * MS, f["move"] * MS, *report.speedup(name, f["full"] / f["move"], 20),
                       f["plain"] * MS, f["filtered"] * MS, report.check(f"{name} insert", f["filtered"] <= 2 * f["plain"], "at most 2x"))


def find_streams(bench: Bench) -> dict[str, Path]:
    streams = {name: path for name in STREAMS if (path := bench.library.file(f"{name}.stream.txt"))}
    if not streams:  # a generated graph's edges, in random order
        lines = bench.library.get("lfr-10k").path.read_text().splitlines()
        random.Random(1).shuffle(lines)
        streams["lfr-10k"] = bench.scratch / "stream.txt"
        streams["lfr-10k"].write_text("\n".join(lines))
    return streams


def drift(bench: Bench) -> None:
    """A shortfall is the modularity of fresh runs less that of the updated labels, so one below 0 is a lead."""
    report = bench.report
    report.table("Stream", "Algorithm", "Batches", "Window", "Full runs", "Mean shortfall", "Worst", "Disconnected", "Target")
    for name, path in find_streams(bench).items():
        for algorithm, batches in [("louvain", 100), ("leiden", 100), ("leiden", 1000)]:
            for window in [0, batches * 3 // 10]:
                f = measure_updates(bench, "drift", path, algorithm, batches, window)
                mean, worst = statistics.mean(f["shortfalls"]), max(f["shortfalls"])
                met = mean <= 0.005 and worst <= 0.015 and f["disconnected"] == 0
                report.row(name, algorithm, batches, window or "", f["full"], f"{mean:.4f}", f"{worst:.4f}", f["disconnected"],
                           report.check(f"{name} {algorithm} {batches} {window}", met, "0.005, 0.015 and 0"))


def churn(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Labels moved by 100 random edges, mean", "Most", "Target")
    for graph in bench.graphs(["wiki-Vote"]):
        shares = measure_updates(bench, "churn", bench.copy(graph))["shares"]
        report.row(graph.name, f"{statistics.mean(shares):.2%}", f"{max(shares):.2%}", report.check(graph.name, max(shares) <= 0.02, "at most 2%"))


def capped(bench: Bench) -> None:
    report = bench.report
    report.table("Stream", "Most labels moved by one edge", "New communities near a change", "New communities, of a rerun's", "Depth, most apart",
                 "Top level's worst shortfall", "Target")
    for name, path in find_streams(bench).items():
        single, batched = (measure_updates(bench, "capped", path, 10, batch) for batch in (1, 20))
        depth, shortfall = (max(single[figure], batched[figure]) for figure in ("depthGap", "shortfall"))
        met = single["mostMoved"] <= 30 and batched["near"] >= 0.9 and batched["ofRerun"] <= 0.5 and depth <= 1 and shortfall <= 0.01
        report.row(name, single["mostMoved"], f"{batched['near']:.0%}", f"{batched['ofRerun']:.1%}", depth, f"{shortfall:.4f}",
                   report.check(name, met, "30, 90%, 50%, 1 and 0.01"))


SUITES = {"update-cost": cost, "update-window": window, "update-drift": drift, "update-churn": churn, "update-capped": capped}
