"""Runs cgdb beside its peers and prints the ratios against the targets, as Markdown.

Every file in suites/ that has a SUITES dictionary, from a name to a function of a Bench, adds its suites.
"""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from graphs import Library
from harness import HERE, Bench, build


def find_suites() -> dict:
    suites: dict = {}
    for path in sorted((HERE / "suites").glob("*.py")):
        suites |= getattr(importlib.import_module(f"suites.{path.stem}"), "SUITES", {})
    return suites


def main() -> None:
    suites = find_suites()
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(suites)}; all by default")
    parser.add_argument("--real", type=Path, metavar="DIR", help="a folder of real graphs, NAME.txt or NAME.txt.gz")
    parser.add_argument("--graphs", type=lambda names: names.split(","), metavar="A,B", help="these, in place of each suite's own")
    parser.add_argument("--edges", type=lambda sizes: [int(float(size)) for size in sizes.split(",")], metavar="1e7,1e9",
                        help="the sizes of the suite scale")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each timing; the median counts (3)")
    parser.add_argument("--seeds", type=int, default=5, help="runs of each quality figure; the mean counts (5)")
    parser.add_argument("--graph-seed", type=int, default=1, metavar="N", help="generate other graphs than the usual")
    parser.add_argument("--cgdb", type=Path, metavar="FILE", help="a cgdb binary; by default the checkout is built")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(suites):
        parser.error(f"no suite {', '.join(unknown)}; there are {', '.join(suites)}")

    with tempfile.TemporaryDirectory(prefix="cgdb-bench-") as folder:
        scratch = Path(folder)
        library = Library(Path(os.environ["PEERS_DIR"]) / "graphs", args.graph_seed, args.real, scratch)
        if unknown := set(args.graphs or []) - set(library.names()):
            parser.error(f"no graph {', '.join(unknown)}; there are {', '.join(library.names())}")
        binary = args.cgdb.resolve() if args.cgdb else build(scratch)
        bench = Bench(binary, library, scratch, args.graphs, args.repeats, args.seeds, args.edges)
        print(f"{bench.cgdb('--version').output.strip()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.")
        print(f"Times are medians of {args.repeats} runs; quality figures are means over {args.seeds} seeds.")
        for name in args.suites or suites:
            bench.report.heading(name)
            suites[name](bench)
        bench.report.summary()


if __name__ == "__main__":
    main()
