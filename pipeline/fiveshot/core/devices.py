"""Where networks run, and in what number format."""

from functools import cache

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def fast_format(device_type: str) -> torch.dtype:
    """bfloat16 where the hardware computes in it; emulating it is slower than float32."""
    if device_type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if is_native else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def fast_precision(device: torch.device) -> torch.autocast:
    """A context for convolutions: mixed precision where it is faster."""
    dtype = fast_format(device.type)
    if dtype == torch.float32:
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, dtype)


def use_one_thread() -> None:
    """For a worker among several, each of which has a core."""
    torch.set_num_threads(1)
