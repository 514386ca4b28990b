"""Too little memory and old GPUs. The GPU's errors are stand-ins, in PyTorch's words."""

import pytest
import torch

from semshift import SemshiftError
from semshift.domain.usage import Context
from semshift.neural import hardware, networks
from semshift.neural.transformer import TransformerEncoder, TransformerOptions


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("step", ["_checkpoint", "Batch"], ids=["loading", "encoding"])
@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda *_: torch.empty(1 << 58), "^out of memory.*close other programs"),
        (raising(RuntimeError("unable to mmap 9 bytes from file <m>: Cannot allocate memory (12)")), "^out of memory"),
        (raising(OSError("Файл подкачки слишком мал для завершения операции. (os error 1455)")), "^out of memory"),
        (raising(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")), "^the GPU is.*device=cpu"),
        (raising(RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)")), "^the GPU is.*device=cpu"),
    ],
    ids=["allocator", "mapping", "windows", "cuda", "mps"],
)
def test_too_little_memory_is_not_blamed_on_the_model(tiny_bert, monkeypatch, step, failure, message):
    monkeypatch.setattr(networks, step, failure)
    with pytest.raises(SemshiftError, match=message):
        TransformerEncoder(tiny_bert, TransformerOptions(precision="fp32")).encode_contexts([Context("река", 0, 4)])


def test_a_gpu_too_old_for_the_build_gives_way_to_the_cpu(monkeypatch):
    notes, expected = [], hardware.choose_hardware("cpu", "auto")
    monkeypatch.setattr(hardware.log, "info", lambda note, *values: notes.append(note % values))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.tensor(1))
    assert hardware.choose_hardware("auto", "auto") == (torch.device("cuda"), torch.float16)
    too_old = RuntimeError("CUDA error: no kernel image is available for execution on the device\nFor debugging...")
    monkeypatch.setattr(torch, "ones", raising(too_old))
    assert hardware.choose_hardware("auto", "auto") == expected
    assert notes == ["Using the CPU: the GPU is too old for this build of PyTorch."]
    with pytest.raises(SemshiftError, match=r"too old.*device=cpu"):
        hardware.choose_hardware("cuda", "auto")
