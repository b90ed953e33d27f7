"""Statements over Bolt beside the same statements in the process. server/internal/bolt/speed_test.go times them."""

import re
import statistics
import subprocess
from collections import defaultdict

from harness import HERE, Bench

ROUTES = {"embedded": "In the process", "socket": "Bolt, not decoded", "session.Run": "Go driver, session.Run", "ExecuteQuery": "ExecuteQuery"}
TIMING = re.compile(r"^BenchmarkBolt/(\w+)/([\w.]+)\S*\s+\d+\s+([\d.]+) ns/op", re.MULTILINE)


def bolt(bench: Bench) -> None:
    command = ["go", "test", "./server/internal/bolt", "-run=^$", "-bench=Bolt", "-benchtime=0.5s", f"-count={bench.repeats}"]
    output = subprocess.run(command, cwd=HERE.parent, capture_output=True, text=True, check=True).stdout
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for job, route, nanoseconds in TIMING.findall(output):
        times[job][route].append(float(nanoseconds) / 1e6)
    bench.report.table("Statement, ms", *ROUTES.values())
    for job, runs in times.items():
        bench.report.row(job.replace("_", " "), *(statistics.median(runs[route]) for route in ROUTES))


SUITES = {"bolt": bolt}
