"""Lets `pip install .` build the wheel.

maturin builds a module or programs, but not both. So the programs are built first, and it takes them as data.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path("target/wheel-data/scripts")


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    build = ["cargo", "build", "--locked", "--release", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    shutil.rmtree(SCRIPTS, ignore_errors=True)
    SCRIPTS.mkdir(parents=True)
    for program in filter(None, (json.loads(message).get("executable") for message in messages)):
        shutil.copy(program, SCRIPTS)
    os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
    name: str = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    return name
