"""What a suite is given: the graphs, the cgdb command as users get it, and the report."""

import json
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from graphs import Graph, Library
from report import Report

HERE = Path(__file__).resolve().parent


@dataclass
class Process:
    """One finished process."""

    seconds: float
    peak_bytes: float
    output: str

    def rows(self) -> list[dict]:
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command, stdin: IO[bytes] | None = None) -> Process:
    words = [str(word) for word in command]
    done = subprocess.run([sys.executable, "-S", HERE / "measure.py", *words],
                          stdin=stdin or subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    seconds, peak = done.stderr.splitlines()[-1].split()
    return Process(float(seconds), float(peak), done.stdout)


def typical(runs: list[Process]) -> Process:
    """The median time, the highest peak and the last output."""
    return Process(statistics.median(r.seconds for r in runs), max(r.peak_bytes for r in runs), runs[-1].output)


def build(folder: Path) -> Path:
    binary = folder / "cgdb"
    subprocess.run(["go", "build", "-o", binary, "./cmd/cgdb"], cwd=HERE.parent, check=True)
    return binary


def size_on_disk(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def communities_of(rows: Iterable[dict]) -> list[list[int]]:
    """Groups rows of a node's id and its label, or its list of labels."""
    members = defaultdict(list)
    for row in rows:
        node, labels = row.values()
        for label in labels if isinstance(labels, list) else [labels]:
            members[label].append(node)
    return list(members.values())


@dataclass
class Bench:
    binary: Path
    library: Library
    scratch: Path
    chosen: list[str] | None
    repeats: int
    seeds: int
    edges: list[int] | None = None

    def __post_init__(self) -> None:
        self.report = Report()

    def graphs(self, names: Iterable[str], fallback: str = "lfr-10k") -> Iterator[Graph]:
        """The graphs that the user chose; else those named that are to be had; else the fallback."""
        for name in self.chosen or [name for name in names if name in self.library.names()] or [fallback]:
            yield self.library.get(name)

    def median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.repeats))

    def empty(self, name: str) -> Path:
        """A scratch path with nothing at it."""
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return self.scratch / name

    def database(self, graph: Graph) -> Path:
        """A database that holds the graph and is shared by the suites. To write, take a copy."""
        path = self.scratch / f"{graph.name}.db"
        if not path.exists():
            self.cgdb("import", path, graph.path)
        return path

    def copy(self, graph: Graph) -> Path:
        """A database of the graph to write to. It replaces the last copy."""
        return shutil.copytree(self.database(graph), self.empty("copy.db"))

    def cgdb(self, *arguments) -> Process:
        return run(self.binary, *arguments)

    def query(self, database: Path, statement: str, **params) -> Process:
        """Runs a statement in a process of its own."""
        flags = [f"--param={name}={json.dumps(given)}" for name, given in params.items()]
        return self.cgdb(database, "--format=jsonl", *flags, "-c", statement)

    def kuzu(self, *arguments) -> Process:
        return run("node", HERE / "kuzu.js", *arguments)

    def ladybug(self, *arguments) -> Process:
        return self.kuzu("--ladybug", *arguments)
