"""Chooses where, and in what precision, the networks run."""

import torch

from ..errors import LafitaError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the first CUDA device if there is one, and otherwise the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise LafitaError(f"device {name!r} is not available on this computer")
    return torch.device(name)


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware; emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def inference_precision(device: torch.device) -> torch.autocast:
    """On CUDA always fp16, which every card has and which is finer than bf16."""
    return torch.autocast("cuda", torch.float16) if device.type == "cuda" else autocast(device)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        hardware = torch.cuda.get_device_name(device)
    else:
        threads = torch.get_num_threads()
        hardware = f"CPU, {threads} thread{'s' * (threads > 1)}"
    return f"{hardware}, {'bf16' if has_bf16(device) else 'fp32'}"
