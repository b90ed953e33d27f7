"""Every procedure, file format and kind of statement, at three sizes, on fresh graphs of five shapes and on parts of real ones.

A case is one run of a whole process. Its time is CPU seconds, less those of a process that does nothing, so other work
on the machine matters little. Python and Bolt take two processes, so theirs is the time that the client waits.
Cases are ranked by how much faster than the graph their time grows, and by time an edge.

SWEEP_ONLY=REGEX   runs the cases whose "shape: name" matches, such as 'hubs: (louvain|export)'
SWEEP_EDGES=A,B,C  sets the sizes
SWEEP_KEEP=DIR     keeps the databases there for the next run, with every figure in DIR/results.jsonl
"""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from harness import HERE, Bench
from shapes import SHAPES, Shape, part_of
from suites.python import Installed
from suites.queries import timequery
from sweep_cases import FOREIGN, Case, command_cases, procedure_cases, statement_cases

REAL = ["com-dblp", "web-cnr-2000"]  # those with a million edges
LIMIT = 3  # CPU seconds for a case
REFUSAL_LIMIT = 1  # for a case that is expected to pass the limit, unless it refuses
SETUP_LIMIT = 120
CLIENT_START = 3  # CPU seconds for Python to load its libraries and the parameters
NOISE = 0.01  # seconds added to both sides of a ratio
SHORT = 0.3  # a run under this many seconds that looks bad is repeated, in case it was noise
WORST = 12  # rows in a ranking


@dataclass
class Timing:
    edges: int
    outcome: str  # done, refused, error, timeout or skipped
    cpu: float = 0
    seconds: float = 0
    peak_bytes: float = 0
    note: str = ""  # the first row, or the message


def timed(command: list, limit: int, output: Path, edges: int = 0) -> Timing:
    """Runs a command, which the system kills when it has used its CPU seconds."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    with output.open("w") as file:
        done = subprocess.run(["sh", "-c", f'ulimit -t {limit}; exec "$@"', "sh", sys.executable, "-S", HERE / "measure.py", *command],
                              stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
    cpu = used() - before
    *message, figures = done.stderr.strip().splitlines()
    if done.returncode == 0:
        with output.open(errors="replace") as file:
            outcome, note = "done", file.readline(1000).strip()
    else:
        note = " ".join(message).strip()
        outcome = "timeout" if done.returncode == 256 - 9 else "refused" if re.search(r"force|budget|memory|may use", note, re.IGNORECASE) else "error"
    seconds, peak_bytes = map(float, figures.split())
    return Timing(edges, outcome, cpu, seconds, peak_bytes, note)


def maker(bench: Bench, shape: str) -> Callable[[int, np.random.Generator], Shape]:
    return SHAPES.get(shape) or partial(part_of, bench.library.get(shape).ends)


class Subject:
    """One shape at one size: its files, and a database with the clusterings `community` and `circles`."""

    def __init__(self, bench: Bench, folder: Path, shape: str, edges: int) -> None:
        self.bench, self.edges = bench, edges
        self.folder = folder / f"{shape}-{edges}"
        self.database = self.folder / "db"
        self.random = np.random.default_rng([bench.library.seed, edges])
        self.shape = maker(bench, shape)(edges, self.random)
        ids = self.shape.ids
        pairs = [[ids[u], ids[v]] for u, v in self.random.integers(len(ids), size=(100, 2)).tolist()]
        self.params = [{"a": a, "b": b, "pairs": pairs[:10], "edges": edges} for a, b in pairs]

    def build(self) -> Timing | None:
        """Returns the time that storing the graph took, unless it was kept from another run."""
        if self.database.exists():
            return None
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self.bench.empty("unfinished.db")
        command = self.growth(unfinished) if self.shape.grown else [self.bench.binary, "import", unfinished, *self.shape.write(self.folder)]
        timing = self.timed(command, SETUP_LIMIT)
        if timing.outcome != "done":
            sys.exit(f"{self.folder.name} could not be stored: {timing.note}")
        self.prepare(unfinished, ["CALL louvain.write('community', {@})", "CALL kclique.write('circles', {@})"])
        shutil.move(unfinished, self.database)
        return timing

    def growth(self, database: Path) -> list:
        """A hundred statements that add the edges, one that deletes some nodes, and 3,000 single inserts and deletes."""
        shape = self.shape
        rows = np.column_stack([shape.ends, shape.weights])
        singles = [{"rows": [row]} for row in rows[:2000].tolist()]
        add = "UNWIND $rows AS r MERGE (a:Node {id: r[0]}) MERGE (b:Node {id: r[1]}) CREATE (a)-[:EDGE {weight: r[2]}]->(b)"
        return self.api(database, [
            ("CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE", [{}]),
            (add, [{"rows": batch.tolist()} for batch in np.array_split(rows[2000:], 100)]),
            ("MATCH (n:Node) WHERE n.id % 50 = 0 DETACH DELETE n", [{}]),
            ("UNWIND range(0, size($truth) - 1) AS id MERGE (n:Node {id: id}) SET n.truth = $truth[id]", [{"truth": shape.truth.tolist()}]),
            (add, singles),
            ("MATCH (:Node {id: $a})-[r]->(:Node {id: $b}) DELETE r", [{"a": a, "b": b} for a, b, _ in rows[-1000:].tolist()]),
        ])

    def api(self, database: Path, jobs: list[tuple[str, list[dict]]], client: str = "Go") -> list:
        path = self.bench.scratch / "jobs.json"
        path.write_text(json.dumps([{"statement": self.spell(text), "params": params} for text, params in jobs]))
        program = [timequery(self.bench)] if client == "Go" else Installed(self.bench).command("timeclient.py", client, self.bench.binary)
        return [*program, database, path]

    def shell(self, database: Path, statements: list[str]) -> list:
        params = self.params[0] | {"file": str(self.folder / "edges.csv")}
        return [self.bench.binary, database, "--format=jsonl", *(f"--param={k}={json.dumps(v)}" for k, v in params.items()),
                *(word for text in statements for word in ("-c", self.spell(text)))]

    def spell(self, text: str) -> str:
        return text.replace("@", ", ".join(f"{k}: '{v}'" for k, v in self.shape.subgraph.items()) or "randomSeed: 0")

    def timed(self, command: list, limit: int) -> Timing:
        return timed(command, limit, self.bench.scratch / "output", self.edges)

    def prepare(self, database: Path, statements: list[str], limit: int = SETUP_LIMIT) -> bool:
        return self.timed(self.shell(database, statements), limit).outcome == "done"

    def time(self, case: Case, limit: int) -> Timing:
        database = shutil.copytree(self.database, self.bench.empty("copy.db")) if case.writes else self.database
        if case.before and not self.prepare(database, list(case.before), LIMIT):
            return Timing(self.edges, "skipped", note="what it needs did not finish")
        if case.command:
            return self.timed(self.command(case, database), limit)
        if case.api_runs:
            return self.through_client(case, database, limit)
        return self.timed(self.shell(database, [case.text]), limit)

    def through_client(self, case: Case, database: Path, limit: int) -> Timing:
        params = self.params[: case.api_runs]
        if "$rows" in case.text:
            params = [{"rows": [{"source": u, "target": v} for u, v in self.shape.pairs()]}]
        command = self.api(database, [(case.text, params)], case.client)
        if case.client == "Go":
            return self.timed(command, limit)
        timing = self.timed(command, limit + CLIENT_START)
        return replace(timing, cpu=float(timing.note)) if timing.outcome == "done" else timing

    def command(self, case: Case, database: Path) -> list:
        words = [word.format(db=database, out=self.folder, new=self.bench.empty("new.db")) for word in shlex.split(case.text)]
        last = Path(words[-1])
        if last.stem == "foreign" and not last.exists():
            last.write_text(FOREIGN[last.suffix[1:]](len(self.shape.ids), self.shape.ends.tolist()))
        if words[0] == "backup":
            last.unlink(missing_ok=True)
        return [self.bench.binary, *words]


@dataclass
class Series:
    """One case on one shape, at each size."""

    name: str
    flat: bool = False
    timings: list[Timing] = field(default_factory=list)

    @property
    def done(self) -> list[Timing]:
        return [t for t in self.timings if t.outcome == "done"]

    @property
    def excess(self) -> float:
        """How many times faster than it should the time grew, between the last two sizes that ran. A timeout gives a lower bound."""
        ran = [t for t in self.timings if t.outcome in ("done", "timeout")]
        if len(ran) < 2:
            return 0
        small, large = ran[-2:]
        return (large.cpu + NOISE) / (small.cpu + NOISE) / (1 if self.flat else large.edges / small.edges)

    @property
    def micros_an_edge(self) -> float:
        return 1e6 * self.done[-1].cpu / self.done[-1].edges if self.done else 0

    def hopeless(self, edges: int) -> bool:
        """Whether the smaller sizes say that this one would pass the limit."""
        if not self.timings or self.timings[-1].outcome == "refused":
            return False
        last = self.timings[-1]
        return last.outcome != "done" or last.cpu * (1 if self.flat else edges / last.edges) * max(self.excess, 1) > 1.25 * LIMIT

    def measure(self, subject: Subject, case: Case, idle: float) -> None:
        if case.levels_off or not self.hopeless(subject.edges):
            timing = subject.time(case, LIMIT)
            if timing.cpu < SHORT and replace(self, timings=[*self.timings, timing]).excess > 2:
                timing = min(timing, subject.time(case, LIMIT), key=lambda t: t.cpu)
        elif not case.may_refuse or (timing := subject.time(case, REFUSAL_LIMIT)).outcome == "timeout":
            timing = Timing(subject.edges, "skipped")
        if case.client == "Go":
            timing.cpu = max(timing.cpu - idle, 0)
        self.timings.append(timing)


def sweep(bench: Bench) -> None:
    only = re.compile(os.environ.get("SWEEP_ONLY", ""))
    sizes = [int(size) for size in os.environ.get("SWEEP_EDGES", "10000,100000,1000000").split(",")]
    folder = Path(os.environ.get("SWEEP_KEEP", bench.scratch / "sweep")).resolve() / f"seed-{bench.library.seed}"
    timequery(bench)  # built now, not in the middle of the run
    procedures = bench.query(bench.empty("empty.db"), "CALL db.procedures()").rows()
    cases = [*procedure_cases(procedures), *statement_cases(), *command_cases()]
    idle = min(timed([bench.binary, bench.scratch / "empty.db", "-c", "RETURN 1"], LIMIT, bench.scratch / "output").cpu for _ in range(5))

    results = []
    for shape in [*SHAPES, *(name for name in REAL if name in bench.library.real)]:
        like = shape if shape in SHAPES else "hubs"
        chosen = [case for case in cases if like in case.shapes and only.search(f"{shape}: {case.name}")]
        if not chosen:
            continue
        subjects = [Subject(bench, folder, shape, edges) for edges in sizes]
        if stored := [timing for subject in subjects if (timing := subject.build())]:
            results.append(Series(f"{shape}: store the graph", timings=stored))
        for case in chosen:
            series = Series(f"{shape}: {case.name}", case.flat)
            for subject in subjects[: case.sizes]:
                series.measure(subject, case, idle)
            results.append(series)
            with (folder.parent / "results.jsonl").open("a") as log:
                print(json.dumps(asdict(series)), file=log)
    summarise(bench, results, sizes)


def summarise(bench: Bench, results: list[Series], sizes: list[int]) -> None:
    report = bench.report

    def table(title: str, rows: list[Series], column: str, figure) -> None:
        if rows:
            report.table(title, *(f"{edges:,} edges, ms" for edges in sizes), column)
        for series in rows:
            cells = {t.edges: round(1000 * t.cpu) if t.outcome == "done" else t.outcome for t in series.timings}
            report.row(series.name, *map(cells.get, sizes), figure(series))

    outcomes = Counter(timing.outcome for series in results for timing in series.timings)
    ranked = [series for series in results if series.excess]
    print(f"\n{len(results)} cases in {outcomes.total()} runs: {', '.join(f'{n} {outcome}' for outcome, n in outcomes.most_common())}.",
          f"The limit is {LIMIT} CPU seconds. Of the {len(ranked)} that ran at two sizes or more, "
          f"{sum(series.excess <= 2 for series in ranked)} grew no more than twice as fast as the job.")
    table("Fastest growth", sorted(ranked, key=lambda s: -s.excess)[:WORST], "Against the job's", lambda s: f"{s.excess:.1f}x")
    table("Slowest", sorted((s for s in ranked if not s.flat), key=lambda s: -s.micros_an_edge)[:WORST], "µs an edge", lambda s: s.micros_an_edge)
    for outcome in ["refused", "timeout", "skipped"]:
        firsts = [(s.name, next(t.edges for t in s.timings if t.outcome == outcome)) for s in results if any(t.outcome == outcome for t in s.timings)]
        if firsts:
            print(f"\n{outcome.capitalize()}, from this many edges: " + "; ".join(f"{name} {edges:,}" for name, edges in firsts) + ".")
    failed = [series for series in results if any(t.outcome == "error" for t in series.timings)]
    table("Error", failed, "Message", lambda s: next(t.note for t in s.timings if t.outcome == "error")[:200])
    print("\n" + report.check("errors", not failed, "no errors"))


SUITES = {"sweep": sweep}
