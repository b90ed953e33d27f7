"""The same commands on a database that they open, and on one that `cgdb serve` holds."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from harness import Bench, Process, typical

POINT_QUERIES = 10_000


@contextmanager
def served(bench: Bench, database: Path) -> Iterator[None]:
    """A new holder serves each command, so that it has no more in its cache than the command would."""
    with subprocess.Popen([bench.binary, "serve", database], stderr=subprocess.PIPE) as holder:
        assert holder.stderr is not None
        try:
            holder.stderr.readline()
            yield
        finally:
            holder.terminate()


def steps(bench: Bench, database: Path, edges: Path) -> dict[str, list[str | Path]]:
    lookups, parquet = bench.scratch / "lookups.cypher", bench.scratch / "shared.parquet"
    lookups.write_text("MATCH (n:Node {id: 7}) RETURN n.community;\n" * POINT_QUERIES)
    return {
        "import": ["import", database, edges],
        "louvain.write": [database, "-c", "CALL louvain.write('community')"],
        "every node's label, as CSV": [database, "--format=csv", "-c", "MATCH (n) RETURN n.id, n.community"],
        f"{POINT_QUERIES:,} point queries": [database, "--format=csv", "-f", lookups],
        "export, as Parquet": ["export", database, parquet],
        "import of that Parquet": ["import", bench.empty("again.db"), parquet],
        "backup": ["backup", database, bench.scratch / "shared.backup"],
    }


def sharing(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Step", "Direct, s", "Shared, s", "Shared over direct", "Target")
    for graph in bench.graphs(["com-dblp", "lfr-1m"]):
        runs: dict[str, tuple[list[Process], list[Process]]] = {}
        for shared in [False, True] * bench.repeats:
            for step, arguments in steps(bench, bench.empty("sharing.db"), graph.path).items():
                database = next(word for word in arguments if isinstance(word, Path))
                with served(bench, database) if shared else nullcontext():
                    runs.setdefault(step, ([], []))[shared].append(bench.cgdb(*arguments))
        for step, both in runs.items():
            direct, through = map(typical, both)
            same = step == "louvain.write" or direct.output == through.output  # that one prints its time
            report.row(graph.name, step, direct.seconds, through.seconds, f"{through.seconds / direct.seconds:.2f}x",
                       report.check(f"{graph.name} {step}", same, "the same output"))


SUITES = {"sharing": sharing}
