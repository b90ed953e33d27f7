"""Builds the cgdb command into the wheel, for the platform that GOOS and GOARCH name or else for this one."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The command is static, so on Linux it suits any C library.
PLATFORMS = {
    ("linux", "amd64"): "manylinux2014_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


class BuildCommand(BuildHookInterface):  # type: ignore[type-arg]  # its parameters differ between releases
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building cgdb from a clone needs Go on the PATH; a release's wheel does not")
        project = Path(self.root).parent
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split()
        name = "cgdb.exe" if system == "windows" else "cgdb"
        self.scratch = tempfile.TemporaryDirectory()
        binary = Path(self.root, "src/cgdb/bin", name) if version == "editable" else Path(self.scratch.name, name)
        flags = f"-ldflags=-s -w -X main.version={self.metadata.version}"
        subprocess.run(["go", "build", flags, "-o", binary, "./cmd/cgdb"], cwd=project, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
        if version != "editable":
            build_data["force_include"][str(binary)] = f"cgdb/bin/{name}"
        for licence in filter(None, [str(project / "LICENSE"), os.environ.get("CGDB_NOTICES")]):
            build_data["extra_metadata"][licence] = Path(licence).name
        build_data["pure_python"] = False
        if platform := PLATFORMS.get((system, processor)):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
