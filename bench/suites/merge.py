"""A merge beside a plain import of the same rows into the same database, as whole processes."""

import shutil
from pathlib import Path

import numpy as np

from harness import Bench

SHARE = 10  # the file has a row for each so many stored edges
START = 1_600_000_000


def write_rows(path: Path, names: list[str], ends: np.ndarray, times: np.ndarray | None, cents: int) -> None:
    """Rows with times also have a weight, which ends in the cents given."""
    with path.open("w") as file:
        file.write("source,target\n" if times is None else "source,target,weight,time\n")
        for start in range(0, len(ends), 100_000):
            pairs = ends[start:start + 100_000].tolist()
            if times is None:
                file.writelines(f"{names[u]},{names[v]}\n" for u, v in pairs)
            else:
                rows = zip(pairs, times[start:start + 100_000].tolist())
                file.writelines(f"{names[u]},{names[v]},{t % 500}.{cents},{t}\n" for (u, v), t in rows)


def merge(bench: Bench) -> None:
    """The rows that match are drawn from all over the graph, which is the worst case: they touch every stored chunk."""
    report, stored, rows = bench.report, bench.scratch / "stored.csv", bench.scratch / "rows.csv"
    report.table("Graph", "Ids", "Properties", "New rows", "Flag", "Merge, s", "Import, s", "Merge / import", "Target")

    def seconds(database: Path, *flags: str) -> float:
        return bench.median(lambda: bench.cgdb("import", shutil.copytree(database, bench.empty("copy.db")), rows, *flags).seconds)

    for graph in bench.graphs(["lfr-1m"]):
        random, count = np.random.default_rng(1), len(graph.ends) // SHARE
        ends = np.concatenate([graph.ends, random.integers(graph.n, size=(count, 2))])  # the stored edges, then new ones
        times = random.integers(START, START + 10**8, size=len(ends))
        old, new = random.permutation(len(graph.ends))[:count], np.arange(len(graph.ends), len(ends))
        for ids, timed in [("integer", False), ("integer", True), ("text", False), ("text", True)]:
            names = [str(node) if ids == "integer" else f"acct-{node * 2654435761 % 2**32:08x}" for node in range(graph.n)]
            write_rows(stored, names, graph.ends, times if timed else None, 25)
            database = bench.empty("merged.db")
            bench.cgdb("import", database, stored)
            for percent in [100, 50, 0]:
                fresh = count * percent // 100
                chosen = random.permutation(np.concatenate([new[:fresh], old[fresh:]]))
                write_rows(rows, names, ends[chosen], times[chosen] if timed else None, 75)
                plain = seconds(database)
                for flag in ["--merge", "--merge-on=time"] if timed else ["--merge"]:
                    merged = seconds(database, flag)
                    met = report.check(f"{graph.name} {ids} ids, {percent}% new, {flag}", merged <= 2 * plain, "at most 2")
                    report.row(graph.name, ids, "weight, time" if timed else "none", f"{percent}%", flag, merged, plain, merged / plain, met)
    stored.unlink()


SUITES = {"merge": merge}
