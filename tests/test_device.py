"""The GPU's graphs and binding code. They run on the CPU provider, unless CQG_TEST_DEVICE is "cuda"."""

import ctypes.util
import os
from types import SimpleNamespace

import pytest
from queries import freebase_records

from cqg.runtime import Generator, sessions
from cqg.runtime.bundle import DEFAULT_BUNDLE, GPU_GRAPHS
from cqg.runtime.sessions import DeviceModel

DEVICE = os.environ.get("CQG_TEST_DEVICE", "cpu")


def test_the_device_path_agrees_with_the_cpu(generator, examples):
    records = examples + freebase_records()
    on_device = Generator(device=DEVICE)
    if DEVICE == "cpu":
        on_device.devices.usual = DeviceModel(tuple(DEFAULT_BUNDLE / name for name in GPU_GRAPHS), "cpu")
    pairs = [(a, b) for a, b in zip(generator.generate(records), on_device.generate(records)) if a.method == "model"]
    assert len(pairs) > 20
    # One is int8 and the other fp16, so near ties may fall either way.
    assert sum(a.question == b.question for a, b in pairs) >= 0.95 * len(pairs)


def test_cuda_without_a_gpu_says_what_to_install():
    if ctypes.util.find_library("cuda"):
        pytest.skip("this machine has a GPU's driver")
    with pytest.raises(RuntimeError, match="extra `cuda`"):
        Generator(device="cuda")


def test_missing_cuda_libraries_print_nothing(monkeypatch, capsys):
    """With a driver, but without the extra `cuda`."""

    def no_session(graphs, device):
        raise ValueError("no provider")

    monkeypatch.setattr(sessions, "ctypes", SimpleNamespace(CDLL=lambda name: SimpleNamespace(cuInit=lambda flags: 0)))
    monkeypatch.setattr(sessions.onnxruntime, "get_available_providers", sessions.PROVIDERS.values)
    monkeypatch.setattr(sessions.onnxruntime, "preload_dlls", lambda: print("Failed to load libcublas"))
    monkeypatch.setattr(sessions, "DeviceModel", no_session)
    with pytest.raises(RuntimeError, match="libcublas"):
        Generator(device="cuda")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("has_gpu", [True, False])
def test_auto_turns_to_a_gpu_only_for_long_work(monkeypatch, has_gpu):
    chunks = []

    class Watched(DeviceModel):
        def decode(self, arrays, search):
            chunks.append(len(arrays["parents"]))
            return super().decode(arrays, search)

    def load(folder):
        if not has_gpu:
            raise RuntimeError("no CUDA device was found")
        return Watched(tuple(folder / name for name in GPU_GRAPHS), "cpu")

    records = freebase_records()
    monkeypatch.setattr(sessions, "_load_on_gpu", load)
    monkeypatch.setattr(sessions, "MIN_GPU_JOB", 2 * len(records))
    monkeypatch.setattr(sessions, "MIN_GPU_CHUNK", 10)
    generator = Generator(cache=0)
    generator.generate(records)
    assert generator.device == "cpu"
    for _ in range(5):
        assert all(result.question for result in generator.generate(records))
    assert (generator.device, bool(chunks)) == (("cuda", True) if has_gpu else ("cpu", False))
    chunks.clear()
    generator.generate(records[:3])
    assert not chunks
