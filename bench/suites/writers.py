"""Single inserts that many goroutines commit at once, beside the same inserts from one."""

import subprocess
from dataclasses import dataclass

from harness import HERE, Bench, run

EDGE = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE]->(b)"
NODE = "CREATE (:Node {id: $new, name: 'someone', score: $a})"
WRITERS = 32
BURST = 30_000
LONG_RUN = 200_000  # long enough for every chunk to be repacked, and for several vacuums


@dataclass
class Insert:
    name: str
    statement: str
    preparation: str = "RETURN 1"
    commits: int = BURST
    least: float = 5  # the target ratio


INSERTS = [
    Insert("an edge", EDGE),
    Insert("a node with a unique id", NODE),
    Insert("a node, with a second index", NODE, "CREATE INDEX FOR (n:Node) ON (n.score)"),
    Insert("an edge, with a live clustering", EDGE, "CALL louvain.write('community', {live: true})"),
    Insert("an edge, in a long run", EDGE, commits=LONG_RUN),
]


def writers(bench: Bench) -> None:
    """Each run starts from a fresh copy, so both sides do the same work."""
    driver, report = bench.scratch / "writers", bench.report
    subprocess.run(["go", "build", "-o", driver, "./bench/writers"], cwd=HERE.parent, check=True)
    report.table("Graph", "Insert", "1 writer, commits/s", f"{WRITERS} writers", "Ratio", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        for insert in INSERTS:
            rates = []
            for count in (1, WRITERS):
                database = bench.copy(graph)
                bench.query(database, insert.preparation)
                rates.append(run(driver, database, count, insert.commits, insert.statement).rows()[0]["commitsPerSecond"])
            report.row(graph.name, insert.name, *rates, *report.speedup(f"{graph.name} {insert.name}", rates[1] / rates[0], insert.least))


SUITES = {"writers": writers}
