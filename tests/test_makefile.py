"""Which torch `make` asks for, with stand-ins for Python, the system and the GPU's driver."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, write

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("make"), reason="it needs make and a shell")


@pytest.mark.parametrize(
    ("system", "gpu", "reachable", "asked"),
    [
        ("Linux", "false", "true", True),
        ("Linux", "false", "false", True),
        ("Linux", "true", "true", False),
        ("Darwin", "false", "true", False),
    ],
)
def test_the_cpu_build_is_tried_on_linux_without_a_gpu(system, gpu, reachable, asked):
    programs = {
        "uname": f"echo {system}",
        "nvidia-smi": gpu,
        "python": f'echo "$*" >> calls; case "$*" in *--index-url*) {reachable};; esac',
    }
    for name, script in programs.items():
        write(f".venv/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, name)
    path = f"{Path('.venv/bin').absolute()}{os.pathsep}{os.environ['PATH']}"
    command = ["make", "install", "PYTHON=python"]
    said = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=True).stdout
    *earlier, last = Path("calls").read_text(encoding="utf-8").splitlines()
    assert (any(call.endswith(" torch") for call in earlier), "--editable" in last) == (asked, True)
    assert ("3.2 GB of CUDA" in said) == (reachable == "false")
