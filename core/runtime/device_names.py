"""Settles which device was asked for, without the cost of importing torch."""

import os
import re

from ..errors import LafitaError


def device_name(asked: str | None) -> str:
    name = asked or os.environ.get("LAFITA_DEVICE") or "auto"
    if not re.fullmatch("auto|cpu|cuda(:[0-9]+)?", name):
        raise LafitaError(f"unknown device {name!r}: use auto, cpu, cuda or cuda:N")
    return name
