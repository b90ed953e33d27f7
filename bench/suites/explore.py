"""`cgdb explore` in Chromium: the time until the first picture, and from a click until its answer is painted."""

import json
import shutil
import statistics
import subprocess
from contextlib import nullcontext
from pathlib import Path

from harness import HERE, Bench
from suites.sharing import served

LOUVAIN = "CALL louvain.write('community')"
CASES = {
    "Louvain": [LOUVAIN],
    "shared, live, and updated": ["CALL louvain.write('community', {live: true})",
                                  "MATCH (a:Node {id: 1}), (b:Node {id: 2}) CREATE (a)-[:EDGE]->(b)"],
    "a hub joined to every node": ["MATCH (a:Node {id: 0}), (b:Node) WHERE a <> b CREATE (a)-[:EDGE]->(b)", LOUVAIN],
    "communities of at most 10": ["CALL leiden.write('community', {maxCommunitySize: 10})"],
    "three communities": [LOUVAIN, "MATCH (n) SET n.third = n.community % 3"],
}
CLICKS = {"community": "A community", "node": "A node", "level": "Up or down a level", "drawing": "A new drawing"}
FIRST_PICTURE_SECONDS, CLICK_MILLISECONDS = 2, 100


def explore(bench: Bench) -> None:
    if not shutil.which("chromium"):
        print("explore needs chromium on the PATH")
        return
    timer = bench.scratch / "explore"
    subprocess.run(["go", "build", "-o", timer, "./bench/explore"], cwd=HERE.parent, check=True)
    report = bench.report
    report.table("Graph", "Case", "First picture, s (worst)", *(f"{name}, ms (worst)" for name in CLICKS.values()), "Target")
    for graph in bench.graphs(["lfr-1m"]):
        for case, statements in CASES.items():
            database = bench.copy(graph)
            for statement in statements:
                bench.query(database, statement)
            flags = ["--by=third"] if case == "three communities" else []
            times: dict[str, list[float]] = {}
            for rounds in [0] * (bench.repeats - 1) + [bench.repeats]:  # only the last start goes on to click
                with served(bench, database) if case.startswith("shared") else nullcontext():
                    command: list[str | Path] = [timer, f"-rounds={rounds}", bench.binary, "explore", database, *flags]
                    for step, taken in json.loads(subprocess.run(command, capture_output=True, check=True).stdout).items():
                        times.setdefault(step, []).extend(taken)
            starts = [ms / 1000 for ms in times["first picture"]]
            first = statistics.median(starts)
            clicks = [times.get(kind) for kind in CLICKS]
            met = first <= FIRST_PICTURE_SECONDS and all(statistics.median(ms) <= CLICK_MILLISECONDS for ms in clicks if ms)
            report.row(graph.name, case, f"{first:.2f} ({max(starts):.2f})",
                       *(f"{statistics.median(ms):.0f} ({max(ms)})" if ms else "" for ms in clicks),
                       report.check(f"{graph.name} {case}", met, f"{FIRST_PICTURE_SECONDS} s and {CLICK_MILLISECONDS} ms"))


SUITES = {"explore": explore}
