"""The choice of device, with a stand-in for CUDA. Nothing here shows that a GPU works."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from fiveshot import InputError
from fiveshot.core import devices


@pytest.fixture
def solves(monkeypatch):
    """Two cards, and the solves that have finished on them."""
    finished = []
    monkeypatch.setattr(devices, "_chosen", None)
    monkeypatch.setattr(
        devices, "_solve_once", lambda card: (time.sleep(0.01), finished.append(card))
    )
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda card: "GTX 1080")
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    return finished


def test_no_thread_gets_the_card_before_its_first_solve_is_over(solves):
    with ThreadPoolExecutor(8) as pool:
        seen = set(pool.map(lambda _: (str(devices.best_device()), len(solves)), range(8)))
    assert seen == {("cuda:0", 1)}


@pytest.mark.parametrize(("name", "shown"), [("cpu", "cpu"), ("CUDA:1", "cuda:1 (GTX 1080)")])
def test_the_named_device_is_used(solves, name, shown):
    devices.use_device(name)
    assert devices.device_name() == shown


@pytest.mark.parametrize(
    ("name", "cause"), [("gpu", "choose auto, cpu"), ("cuda:2", "finds 2 GPUs")]
)
def test_a_device_that_is_not_there_is_refused(solves, name, cause):
    with pytest.raises(InputError, match=cause):
        devices.use_device(name)


def test_an_old_card_gets_one_line(solves, monkeypatch, capsys):
    def fail(card):
        raise RuntimeError("CUDA error: no kernel image is available for execution\nMore advice")

    monkeypatch.setattr(devices, "_solve_once", fail)
    with pytest.raises(InputError, match=r"^cuda:0 cannot.*no kernels for a GTX 1080.*cpu$"):
        devices.use_device("cuda")
    assert devices.use_device("auto").type == devices.best_device().type == "cpu"
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("using the CPU")
