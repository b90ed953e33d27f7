"""LOAD FROM with two MERGEs and a CREATE for each row, as whole processes on a new database, beside LadybugDB."""

import shutil
from pathlib import Path

import numpy as np

from harness import Bench, typical

MB = 1e6
ROWS = 1_000_000
CLAUSES = "MERGE (a:Account {id: row.account}) MERGE (d:Device {id: row.device}) CREATE (a)-[:USED {at: row.at}]->(d)"
FORMS = {"one transaction": CLAUSES, "IN TRANSACTIONS": f"CALL (row) {{ {CLAUSES} }} IN TRANSACTIONS"}


def write_logins(path: Path, prefix: str) -> None:
    """Random pairs, with about five rows for each account and ten for each device. A prefix makes the ids text."""
    random = np.random.default_rng(1)
    accounts, devices = random.integers(ROWS // 5, size=ROWS), random.integers(ROWS // 10, size=ROWS)
    with path.open("w") as file:
        file.write("account,device,at\n")
        file.writelines(f"{prefix}{a},{prefix}{d},{1_700_000_000 + i}\n" for i, (a, d) in enumerate(zip(accounts.tolist(), devices.tolist())))


def load(bench: Bench) -> None:
    """LadybugDB has a primary key on each id, and cgdb no index."""
    report, csv, parquet = bench.report, bench.scratch / "logins.csv", bench.scratch / "logins.parquet"
    report.table("Ids", "File", "Form", "cgdb, s", "LadybugDB, s", "cgdb peak MB", "LadybugDB peak MB", "Ratio", "Target")
    for ids, prefix, id_type in [("integer", "", "INT64"), ("text", "id-", "STRING")]:
        write_logins(csv, prefix)
        folder = bench.empty("ladybug")
        folder.mkdir()
        bench.ladybug("parquet", folder, csv, parquet)
        for path in [csv, parquet]:
            their_runs = []
            for _ in range(bench.repeats):
                bench.empty("ladybug").mkdir()
                their_runs.append(bench.ladybug("logins", folder, path, id_type))
            theirs = typical(their_runs)
            for form, clauses in FORMS.items():
                statement = f"LOAD FROM $path AS row {clauses}"
                ours = typical([bench.query(bench.empty("logins.db"), statement, path=str(path)) for _ in range(bench.repeats)])
                report.row(ids, path.suffix[1:], form, ours.seconds, theirs.seconds, ours.peak_bytes / MB, theirs.peak_bytes / MB,
                           *report.speedup(f"{ids} {path.name} {form}", theirs.seconds / ours.seconds, 2))
        shutil.rmtree(folder)


SUITES = {"load": load}
