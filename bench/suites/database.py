"""The main job as whole processes: import an edge list, then open, run Louvain and store the labels.

The import runs beside LadybugDB. The rest runs beside Kuzu, its forerunner, since LadybugDB has to download its Louvain.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

from graphs import Graph
from harness import Bench, Process, communities_of, size_on_disk, typical
from score import score

MB = 1e6
WRITE = "CALL louvain.write('community')"


def peer_import(bench: Bench, peer: Callable[..., Process], graph: Graph) -> tuple[Path, Process]:
    """The peer needs the nodes before the edges. Their file is written outside the timing, in its favour."""
    nodes, folder = bench.scratch / "nodes.csv", bench.empty("peer")
    nodes.write_text("".join(f"{node}\n" for node in range(graph.n)))
    folder.mkdir()
    return folder, peer("import", folder, nodes, graph.path)


def main_job(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "Step", "cgdb", "Peer", "Ratio", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        imports: tuple[list, list] = ([], [])
        writes: tuple[list, list] = ([], [])
        for _ in range(bench.repeats):
            database = bench.empty("job.db")
            imports[0].append(bench.cgdb("import", database, graph.path))
            our_size = size_on_disk(database)
            writes[0].append(bench.query(database, WRITE))
            folder, imported = peer_import(bench, bench.ladybug, graph)
            imports[1].append(imported)
            their_size = size_on_disk(folder)
            folder, _ = peer_import(bench, bench.kuzu, graph)
            writes[1].append(bench.kuzu("louvain", folder))
            shutil.rmtree(folder)
        for step, runs, least in [("import, beside LadybugDB", imports, 2), ("open + louvain.write, beside Kuzu", writes, 15)]:
            ours, theirs = map(typical, runs)
            report.row(graph.name, f"{step}, s", ours.seconds, theirs.seconds,
                       *report.speedup(f"{graph.name} {step}", theirs.seconds / ours.seconds, least))
            report.row(graph.name, f"{step}, peak MB", ours.peak_bytes / MB, theirs.peak_bytes / MB, f"{theirs.peak_bytes / ours.peak_bytes:.1f}x",
                       report.check(f"{graph.name} {step} memory", ours.peak_bytes < 1000 * MB, "under 1 GB"))
        report.row(graph.name, "size on disk, MB", our_size / MB, their_size / MB, *report.speedup(f"{graph.name} size", their_size / our_size, 1))


def stored_labels(bench: Bench) -> None:
    """What louvain.write reports, against the labels that a later process reads back."""
    report = bench.report
    report.table("Graph", "Reported Q", "Q of the stored labels", "Disconnected communities", "Target")
    for graph in bench.graphs([*bench.library.real, "lfr-100k"]):
        database = bench.copy(graph)
        reported = bench.query(database, WRITE).rows()[0]["modularity"]
        found = score(graph, communities_of(bench.query(database, "MATCH (n) RETURN n.id, n.community").rows()))
        agree = abs(reported - found["modularity"]) < 1e-9 and found["disconnected"] == 0
        report.row(graph.name, f"{reported:.9f}", f"{found['modularity']:.9f}", found["disconnected"],
                   report.check(graph.name, agree, "equal and connected"))


SUITES = {"main-job": main_job, "stored-labels": stored_labels}
