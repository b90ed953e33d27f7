"""Runs a standalone Spark cluster on this machine's loopback address, for as long as a command runs or until Ctrl-C.

A Spark session that the command opens joins the cluster. Without a command, this prints the variables that make one join.
"""

import argparse
import os
import secrets
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from .. import errors

HOST = "127.0.0.1"


@contextmanager
def start(workers: int = 2, memory: str = "1536m") -> Iterator[dict[str, str]]:
    """Starts a master, and workers with one core and an executor's memory each. Gives the environment variables for a session."""
    with tempfile.TemporaryDirectory(prefix="cgdb-spark-") as name, ExitStack() as running:
        folder, port = Path(name), _free_port()
        master = f"spark://{HOST}:{port}"
        settings = {
            "spark.master": master, "spark.driver.host": HOST, "spark.driver.bindAddress": HOST, "spark.executor.memory": memory,
            "spark.cores.max": workers, "spark.scheduler.minRegisteredResourcesRatio": 1.0,  # a session waits for all the workers
            "spark.sql.warehouse.dir": folder / "warehouse", "spark.local.dir": folder / "driver",
            # Whoever reaches a master can run programs, so other users of the machine are kept out.
            "spark.authenticate": "true", "spark.authenticate.secret": secrets.token_hex(),
            "spark.master.rest.enabled": "false", "spark.ui.killEnabled": "false",
        }
        (folder / "spark-defaults.conf").write_text("".join(f"{key} {setting}\n" for key, setting in settings.items()))
        variables = {"SPARK_CONF_DIR": name, "SPARK_LOCAL_IP": HOST, "SPARK_PUBLIC_DNS": HOST, "PYSPARK_PYTHON": sys.executable}
        common = ["--host", HOST, "--webui-port", "0"]
        running.enter_context(_daemon(folder / "master", variables, "master.Master", *common, "--port", str(port)))
        _await_port(port, folder / "master/log")
        for i in range(workers):
            home = folder / f"worker-{i}"
            running.enter_context(_daemon(home, variables, "worker.Worker", *common, "--cores", "1", "--memory", memory, "--work-dir", str(home), master))
        yield variables


@contextmanager
def _daemon(home: Path, variables: dict[str, str], java_class: str, *arguments: str) -> Iterator[None]:
    home.mkdir()
    command = [os.path.join(_find_spark_home(), "bin/spark-class"), f"org.apache.spark.deploy.{java_class}", *arguments]
    environment = os.environ | variables | {"SPARK_LOCAL_DIRS": str(home), "SPARK_DAEMON_MEMORY": "256m"}
    with open(home / "log", "wb") as log:
        daemon = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(daemon.pid, signal.SIGKILL)  # with its executors; nothing in the folder is worth saving
        daemon.wait()


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _await_port(port: int, log: Path) -> None:
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection((HOST, port)):
            return
        time.sleep(0.2)
    raise errors.Error(f"Spark's master did not start:\n{log.read_text(errors='replace')}", "Spark needs Java 17 or later")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m cgdb.spark.loopback", description=__doc__)
    parser.add_argument("--workers", type=int, default=2, metavar="N", help="each has one core and one executor (2)")
    parser.add_argument("--memory", default="1536m", metavar="SIZE", help="the heap of an executor (1536m)")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="such as: python job.py")
    args = parser.parse_args()
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    try:
        with start(args.workers, args.memory) as variables:
            if args.command:
                return subprocess.call(args.command, env=os.environ | variables)
            print("export", *(f"{name}={shlex.quote(setting)}" for name, setting in variables.items()), flush=True)
            signal.pause()
    except KeyboardInterrupt:
        pass
    return 1 if args.command else 0


if __name__ == "__main__":
    sys.exit(main())
