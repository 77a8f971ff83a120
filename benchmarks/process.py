"""Measures a whole process."""

import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, wait4


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    megabytes: float
    """Peak memory. It starts from this process's, so measure while this one is small."""


def run_module(module: str, arguments: Sequence[str | PathLike[str]]) -> Measured:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", module, *arguments], stdout=subprocess.PIPE)
    assert child.stdout
    output = child.stdout.read().decode()
    _, status, usage = wait4(child.pid, 0)
    if status:
        sys.exit(f"{module} failed on {arguments[0]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(output, time.perf_counter() - start, megabytes)
