"""Where networks run, and in what number format. The device is chosen once for the process."""

import os
import re
import sys
import threading
import warnings
from functools import cache

import torch

from fiveshot.core.errors import InputError

_chosen: torch.device | None = None
_choosing = threading.RLock()


def use_device(name: str = "auto") -> torch.device:
    """Run every network made from now on here: `cpu`, `cuda`, `cuda:N`, or `auto`.

    `auto` is the first GPU if it works, and otherwise the CPU.
    """
    global _chosen
    if not re.fullmatch(r"auto|cpu|cuda(:\d{1,2})?", name := name.strip().lower()):
        raise InputError(f"there is no device {name!r}; choose auto, cpu, cuda or cuda:N")
    with _choosing:
        if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
            _chosen = torch.device("cpu")
            return _chosen
        card = torch.device("cuda", int(name.partition(":")[2] or 0))
        if not (fault := _start_card(card)):
            _chosen = card
        elif name == "auto":
            print(f"warning: {fault}; using the CPU", file=sys.stderr)
            _chosen = torch.device("cpu")
        else:
            raise InputError(f"{fault}; choose the device cpu")
        return _chosen


def best_device() -> torch.device:
    """The device that `use_device` chose, or else the one that it would."""
    with _choosing:
        return _chosen or use_device()


def device_name() -> str:
    """For people, and for the record of a run."""
    device = best_device()
    return "cpu" if device.type == "cpu" else f"{device} ({torch.cuda.get_device_name(device)})"


def _start_card(card: torch.device) -> str | None:
    """Make the card ready for any number of threads, or say why it cannot be used."""
    if card.index >= (count := torch.cuda.device_count()):
        return f"{card} cannot be used: PyTorch {torch.__version__} finds {count} GPUs"
    # cuBLAS reads this once, and is not deterministic without it.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    try:
        with warnings.catch_warnings(action="ignore"):
            _solve_once(card)
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        if "no kernel image" in cause:
            cause = (
                f"PyTorch {torch.__version__} has no kernels for a"
                f" {torch.cuda.get_device_name(card)}; install a build that has"
            )
        return f"{card} cannot be used: {cause}"
    return None


def _solve_once(card: torch.device) -> None:
    # PyTorch loads its solvers on first use, which fails if two threads get there together
    # (pytorch/pytorch#90613).
    identity = torch.eye(2, device=card)
    torch.linalg.solve(identity, identity).cpu()


@cache
def fast_format(device_type: str) -> torch.dtype:
    """bfloat16 where the hardware computes in it; emulating it is slower than float32."""
    if device_type == "cuda":
        major, _ = torch.cuda.get_device_capability(best_device())
        return torch.bfloat16 if major >= 8 else torch.float16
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
