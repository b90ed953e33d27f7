"""The main job on graphs from bench/planted, which come through a pipe and so may be of any size."""

import random
import shutil
import subprocess
from pathlib import Path

from harness import HERE, Bench, Process, run, size_on_disk

SIZES = [10_000_000, 100_000_000]
BUDGET_EDGES, BUDGET_BYTES = 50_000_000, 512_000_000
WRITE = "CALL louvain.write('community')"


def import_planted(bench: Bench, database: Path, edges: int, shape: list[str], flags: list[str]) -> Process:
    planted = bench.scratch / "planted"
    if not planted.exists():
        subprocess.run(["go", "build", "-o", planted, "./bench/planted"], cwd=HERE.parent, check=True)
    with subprocess.Popen([planted, f"-edges={edges}", *shape], stdout=subprocess.PIPE) as source:
        return run(bench.binary, "import", database, "-", *flags, stdin=source.stdout)


def add_edges(bench: Bench, database: Path, nodes: int, count: int) -> None:
    choose, path = random.Random(1).randrange, bench.scratch / "more.csv"
    path.write_text("source,target\n" + "".join(f"{choose(nodes)},{choose(nodes)}\n" for _ in range(count)))
    bench.cgdb("import", database, path)


def scale(bench: Bench) -> None:
    """Each step runs once, under the default settings. Time an edge is judged against that of the first size."""
    report = bench.report
    report.table("Edges", "Step", "s", "ns an edge", "Times the first", "Target", "Peak MB", "Target", "Database MB")
    first: dict[str, float] = {}
    for edges in bench.edges or SIZES:
        database = bench.empty("scale.db")
        steps = {"import": import_planted(bench, database, edges, [], []), "louvain.write": bench.query(database, WRITE)}
        for step, process in steps.items():
            name, nanos = f"{step} of {edges:,} edges", process.seconds * 1e9 / edges
            times = nanos / first.setdefault(step, nanos)
            report.row(edges, step, process.seconds, nanos, times, report.check(name, times <= 3, "3 at most"), process.peak_bytes / 1e6,
                       report.check(name, process.peak_bytes < 4e9, "4 GB") if step == "import" else "", None)
        add_edges(bench, database, edges // 10, 100)
        name, update = f"recluster of {edges:,} edges", bench.query(database, "CALL recluster('community')")
        report.row(edges, "recluster, 100 edges", update.seconds, None, None, report.check(name, update.seconds < 1, "1 s"),
                   update.peak_bytes / 1e6, report.check(name, update.peak_bytes < 200e6, "200 MB"), size_on_disk(database) / 1e6)
        shutil.rmtree(database)


def import_budget(bench: Bench) -> None:
    """An import under a small budget, against the same with room for everything."""
    report = bench.report
    report.table("Rows", "s", "In memory", "Times", "Target", "Peak MB", "In memory", "Target")
    for name, shape in {"integer ids": [], "text ids and weights": ["-text", "-weights"]}.items():
        tight, roomy = (import_planted(bench, bench.empty("scale.db"), BUDGET_EDGES, shape, [f"--memory={budget}"])
                        for budget in [f"{BUDGET_BYTES // 10**6}MB", "16GB"])
        times = tight.seconds / roomy.seconds
        report.row(name, tight.seconds, roomy.seconds, times, report.check(name, times <= 5, "5 at most"), tight.peak_bytes / 1e6,
                   roomy.peak_bytes / 1e6, report.check(name, tight.peak_bytes <= 1.3 * BUDGET_BYTES, "1.3 budgets"))


SUITES = {"scale": scale, "import-budget": import_budget}
