"""Peak resident memory against the budget, for every procedure and kind of statement of the sweep.

Each case runs as a process under ever larger budgets, from the smallest that is promised, until one is large enough.
It must stay within 1.3 budgets whether it finishes, is refused or runs out of time.

MEMORY_ONLY=REGEX  runs the cases whose "shape: name" matches, such as 'hubs: (louvain|export)'
MEMORY_EDGES=N     sets the size of the graphs
MEMORY_SECONDS=N   sets the CPU seconds after which a run is killed
MEMORY_EMBEDDED=1  runs the statements through the Go API, where cgdb may not set the runtime's limit
SWEEP_KEEP=DIR     keeps the databases there for the next run
"""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import HERE, Bench
from suites.sweep import Subject, Timing
from sweep_cases import STRUCTURES, Case, command_cases, procedure_cases, statement_cases

LEAST, STEP, STEPS = 128_000_000, 1.5, 4
TOLERANCE = 1.3


def command(subject: Subject, case: Case, database: Path, budget: int, embedded: Path | None) -> list:
    if embedded:
        return [embedded, database, budget, json.dumps(subject.params[0]), subject.spell(case.text)]
    words = subject.command(case, database) if case.command else subject.shell(database, [case.text])
    return [*words, f"--memory={budget}"]


def ladder(subject: Subject, case: Case, seconds: int, embedded: Path | None) -> Iterator[tuple[int, Timing]]:
    if case.text.startswith("export"):  # it must finish, since an import reads its file
        seconds *= 10
    for step in range(STEPS):
        budget = int(LEAST * STEP**step)
        database = shutil.copytree(subject.database, subject.bench.empty("copy.db")) if case.writes else subject.database
        if case.before and not subject.prepare(database, list(case.before), seconds):
            return
        timing = subject.timed([str(word) for word in command(subject, case, database, budget, embedded)], seconds)
        yield budget, timing
        if timing.outcome != "refused" or "force" in timing.note:
            return


def memory(bench: Bench) -> None:
    only = re.compile(os.environ.get("MEMORY_ONLY", ""))
    edges, seconds = int(os.environ.get("MEMORY_EDGES", "2000000")), int(os.environ.get("MEMORY_SECONDS", "2"))
    folder = Path(os.environ.get("SWEEP_KEEP", bench.scratch / "sweep")).resolve() / f"seed-{bench.library.seed}"
    embedded = bench.scratch / "embedded" if os.environ.get("MEMORY_EMBEDDED") else None
    if embedded:
        subprocess.run(["go", "build", "-o", embedded, "./bench/embedded"], cwd=HERE.parent, check=True)
    procedures = bench.query(bench.empty("empty.db"), "CALL db.procedures()").rows()
    cases = [case for case in [*procedure_cases(procedures), *statement_cases(), *([] if embedded else command_cases())] if not case.api_runs]

    report = bench.report
    report.table("Case", "Budget in MB: peak over budget", "Highest", "Target")
    outcomes: Counter[str] = Counter()
    for shape in STRUCTURES:
        subject = None
        for case in cases:
            name = f"{shape}: {case.name}"
            if shape not in case.shapes or not only.search(name):
                continue
            if not subject:
                subject = Subject(bench, folder, shape, edges)
                subject.build()
            if runs := list(ladder(subject, case, seconds, embedded)):
                outcomes.update(timing.outcome for _, timing in runs)
                highest = max(timing.peak_bytes / budget for budget, timing in runs)
                cells = ", ".join(f"{budget // 10**6}: {timing.peak_bytes / budget:.2f} {timing.outcome}" for budget, timing in runs)
                last = runs[-1][1]
                report.row(name, cells + (f" ({last.note[:100]})" if last.outcome == "error" else ""), f"{highest:.2f}",
                           report.check(name, highest <= TOLERANCE and last.outcome != "error", f"{TOLERANCE}"))
    print(f"\n{outcomes.total()} runs: {', '.join(f'{count} {outcome}' for outcome, count in outcomes.most_common())}.")


SUITES = {"memory": memory}
