"""Runs the jobs of bench/timequery through a client of `cgdb serve`, and prints the seconds that they took in all.

    timeclient.py Python|Bolt CGDB DB JOBS
"""

import json
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cgdb
import neo4j
import pandas as pd

PASSWORD = secrets.token_hex(16)
Query = Callable[[str, dict], object]


@contextmanager
def served(binary: str, database: str) -> Iterator[str]:
    """Gives Bolt's address."""
    command = [binary, "serve", database, "--bolt", "127.0.0.1:0"]
    with subprocess.Popen(command, env={"CGDB_PASSWORD": PASSWORD}, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr or [] if (found := re.search(r"127\.0\.0\.1:\d+", line)))
        finally:
            server.terminate()


@contextmanager
def connected(client: str, database: str, address: str) -> Iterator[Query]:
    if client == "Python":
        with cgdb.connect(database) as db:
            yield lambda statement, params: db.query(statement, params).df()
    else:
        with neo4j.GraphDatabase.driver(f"bolt://{address}", auth=("cgdb", PASSWORD)) as driver, driver.session() as session:
            yield lambda statement, params: session.run(statement, params).values()


def main() -> None:
    client, binary, database, jobs = sys.argv[1:]
    calls = [(job["statement"], params) for job in json.loads(Path(jobs).read_text()) for params in job["params"]]
    for _, params in calls:
        if client == "Python" and "rows" in params:
            params["rows"] = pd.DataFrame(params["rows"])
    with served(binary, database) as address, connected(client, database, address) as query:
        query("RETURN 1", {})
        start = time.perf_counter()
        for statement, params in calls:
            query(statement, params)
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
