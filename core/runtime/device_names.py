"""Settles which device was asked for, without the cost of importing torch."""

import ctypes
import os
import re

from ..errors import LafitaError


def device_name(asked: str | None) -> str:
    name = asked or os.environ.get("LAFITA_DEVICE") or "auto"
    if not re.fullmatch("auto|cpu|cuda(:[0-9]+)?", name):
        raise LafitaError(f"unknown device {name!r}: use auto, cpu, cuda or cuda:N")
    return name


def is_cpu(name: str) -> bool:
    """Whether the device comes down to the CPU. Torch is asked only where CUDA's driver is."""
    if name != "auto":
        return name == "cpu"
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return True
    from .devices import choose_device

    return choose_device(name).type == "cpu"
