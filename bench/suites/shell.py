"""The command line against itself: what a picture costs, and whether starting depends on the size of the database."""

from harness import Bench, typical


def pictures(bench: Bench) -> None:
    report = bench.report
    report.table("Graph", "File", "draw s", "louvain.write s", "Share", "Target", "MB", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        writes = []
        for _ in range(bench.repeats):
            database = bench.copy(graph)
            writes.append(bench.query(database, "CALL louvain.write('community')"))
        write = typical(writes).seconds
        for kind in ["html", "svg", "png"]:
            picture, what = bench.scratch / f"picture.{kind}", f"{graph.name} {kind}"
            draw = bench.median(lambda: bench.cgdb("draw", database, picture, "--by", "community").seconds)
            megabytes = picture.stat().st_size / 1e6
            report.row(graph.name, kind, draw, write, f"{draw / write:.2f}", report.check(what, draw < 2 * write, "under 2"),
                       megabytes, report.check(f"{what} size", megabytes < 10, "under 10"))


def startup(bench: Bench) -> None:
    report, empty = bench.report, bench.empty("empty.db")
    report.table("Graph", "RETURN 1, ms", "On an empty database", "Share", "Target")
    for graph in bench.graphs(["lfr-1m"]):
        database = bench.copy(graph)
        bench.query(database, "CALL louvain.write('community')")
        turns = [[bench.query(path, "RETURN 1") for path in (database, empty)] for _ in range(5 * bench.repeats)]
        full, bare = (typical(list(runs)).seconds * 1000 for runs in zip(*turns))
        report.row(graph.name, full, bare, f"{full / bare:.2f}", report.check(graph.name, full <= 2 * bare, "at most 2"))


SUITES = {"pictures": pictures, "startup": startup}
