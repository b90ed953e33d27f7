"""Runs some jobs of the Spark suites in one session, and prints each one's figures as a line of JSON. Its labels go to a text file."""

import json
import sys
import threading
import time
import urllib.request
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import cgdb.spark
import numpy as np
import pyarrow.csv
import pyarrow.parquet
from pyspark import StorageLevel
from pyspark.sql import SparkSession

PROCESSES = {"task": b"spark-task", "worker": b"pyspark.daemon", "executor": b"CoarseGrainedExecutorBackend"}


def watch_memory(peaks: dict[str, int]) -> None:
    """Keeps the highest resident set of each kind of process."""
    while True:
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                command = (process / "cmdline").read_bytes()
                for kind, word in PROCESSES.items():
                    if word in command:
                        peaks[kind] = max(peaks[kind], 1024 * int((process / "status").read_text().split("VmHWM:")[1].split()[0]))
        time.sleep(0.2)


def shuffled(spark: SparkSession) -> int:
    context = spark.sparkContext
    with urllib.request.urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/allexecutors") as reply:
        return sum(executor["totalShuffleWrite"] for executor in json.load(reply))


def ours(spark: SparkSession, edges: Path, labels: Path, options: dict) -> dict:
    """The time runs from Parquet to Parquet."""
    lake, found = labels.with_suffix(".edges"), labels.with_suffix(".found")
    lake.mkdir()
    reading = pyarrow.csv.ReadOptions(column_names=["src", "dst"], block_size=32 << 20)
    for i, batch in enumerate(pyarrow.csv.open_csv(edges, reading, pyarrow.csv.ParseOptions(delimiter=" "))):
        pyarrow.parquet.write_table(pyarrow.table(batch), lake / f"{i}.parquet")
    stages: list[cgdb.spark.Progress] = []
    start = time.perf_counter()
    cgdb.spark.cluster(spark.read.parquet(str(lake)), progress=stages.append, **options).write.parquet(str(found))
    seconds = time.perf_counter() - start
    np.savetxt(labels, pyarrow.parquet.read_table(found).to_pandas(), fmt="%d")
    return {"seconds": seconds, "rounds": stages[-1].round, "levels": max((s.level for s in stages if s.stage == "moving"), default=-1) + 1}


def graphx(spark: SparkSession, edges: Path, labels: Path, options: dict) -> dict:
    """The time is that of the rounds alone, with the graph loaded."""
    context, found = spark.sparkContext, labels.with_suffix(".found")
    jvm, level = context._jvm, context._getJavaStorageLevel(StorageLevel.MEMORY_AND_DISK_DESER)
    graph = jvm.org.apache.spark.graphx.GraphLoader.edgeListFile(context._jsc.sc(), str(edges), False, options["partitions"], level, level)
    graph.vertices().count()
    start = time.perf_counter()
    vertices = jvm.org.apache.spark.graphx.lib.LabelPropagation.run(graph, options["rounds"], jvm.scala.reflect.ClassTag.Int()).vertices()
    vertices.count()
    seconds = time.perf_counter() - start
    vertices.saveAsTextFile(str(found))
    labels.write_text("".join(part.read_text() for part in found.glob("part-*")).translate(str.maketrans(",", " ", "()")))
    return {"seconds": seconds, "rounds": options["rounds"]}


def main(jobs: list[dict]) -> None:
    peaks: dict[str, int] = defaultdict(int)
    threading.Thread(target=watch_memory, args=[peaks], daemon=True).start()
    with SparkSession.builder.config("spark.ui.showConsoleProgress", "false").config("spark.task.maxFailures", "1").getOrCreate() as spark:
        for job in jobs:
            before = shuffled(spark)
            figures = {"cgdb": ours, "graphx": graphx}[job["method"]](spark, Path(job["edges"]), Path(job["labels"]), job["options"])
            print(json.dumps(figures | peaks | {"shuffled": shuffled(spark) - before}), flush=True)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
