"""Runs the planner's rounds as Spark's stages.

A round reads the mail of the round before, which is one shuffle, beside what some earlier rounds kept, which is cached
and never moves. All that changes goes through the mail, so a task's lineage is short however many rounds there are.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyspark import RDD, StorageLevel, cloudpickle
from pyspark.sql import DataFrame

from . import tasks
from .tasks import Message

cloudpickle.register_pickle_by_value(tasks)

_MESSAGES = "to int, body binary"


class Rounds:
    def __init__(self, edges: DataFrame, names: dict[str, str], binary: str) -> None:
        self.session, self.context = edges.sparkSession, edges.sparkSession.sparkContext
        self.id_type = edges.schema[0].dataType.simpleString()
        self.binary = os.path.basename(binary)
        if not any(path.endswith("/" + self.binary) for path in self.context.listFiles):
            self.context.addFile(binary)
        self.packed = edges.mapInArrow(partial(tasks.run, self.binary, {"pack": names}), _MESSAGES)
        self.mail: RDD[Message]
        self.kept: dict[int, RDD[Message]] = {}
        self.cached: dict[int, list[RDD[Message]]] = {}

    def run(self, job: dict[str, Any], description: str) -> list[Any]:
        """Gives the reports of the job's last round."""
        with self._properties({"spark.job.description": description, "spark.checkpoint.checkpointAllMarkedAncestors": "true"}):
            if not job["rounds"]:
                self._post(self.packed.rdd.mapPartitions(tasks.unpack), {"number": 0, "shards": 1, "keeps": True})
            for round in job["rounds"] or []:
                reads = round["reads"] or []
                # These have one partitioner, so their union has one partition for each shard. Round 0 has no shards.
                inputs = self.kept[0] if 0 in reads else self.context.union([self.mail, *(self.kept[number] for number in reads)])
                self._post(inputs.mapPartitionsWithIndex(partial(tasks.work, self.binary, round), preservesPartitioning=True), round)
            reports = self.context.runJob(self.mail, tasks.reports, [0])
        for number in job["release"] or []:
            self._release(number)
        return [json.loads(report) for report in reports]

    def _post(self, messages: RDD[Message], round: dict[str, Any]) -> None:
        """Shuffles a round's mail, and caches the rest on disk, where it takes none of an executor's heap."""
        if round["keeps"]:
            messages.persist(StorageLevel.DISK_ONLY)
            if self.context.getCheckpointDir():
                messages.checkpoint()
        self.mail = messages.mapPartitions(tasks.mail).partitionBy(round["shards"], tasks.partition_of)
        if round["keeps"]:
            kept = messages.filter(tasks.is_kept)
            if round["number"] > 0:
                kept._jrdd_deserializer = self.mail._jrdd_deserializer  # or every union would pickle both anew, in workers of their own
            self.kept[round["number"]] = kept.persist(StorageLevel.DISK_ONLY)
            self.cached[round["number"]] = [messages, kept]

    def _release(self, number: int) -> None:
        del self.kept[number]
        for rdd in self.cached.pop(number):
            rdd.unpersist()

    def labels(self) -> DataFrame:
        """Reads the last round's mail, which stays for as long as the frame."""
        bodies = self.session.createDataFrame(self.mail, _MESSAGES).select("body")
        order = {"label": {"text": self.id_type == "string"}}
        return bodies.mapInArrow(partial(tasks.run, self.binary, order), f"id {self.id_type}, community long")

    def close(self) -> None:
        for number in list(self.kept):
            self._release(number)

    @contextmanager
    def _properties(self, settings: dict[str, str]) -> Iterator[None]:
        before: dict[str, Any] = {name: self.context.getLocalProperty(name) for name in settings}
        for name, setting in settings.items():
            self.context.setLocalProperty(name, setting)
        try:
            yield
        finally:
            for name, setting in before.items():
                self.context.setLocalProperty(name, setting)
