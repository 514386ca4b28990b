"""The training loop that trainers share: AdamW, a rising then falling rate, and checkpoints."""

import io
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from semshift.console import log, progress
from semshift.files import is_whole_zip, written_atomically

WARM_UP = 0.05
CHECKPOINT_SECONDS = 60.0


def optimise(
    model: nn.Module,
    groups: Sequence[Iterable[Tensor]],
    rates: Sequence[float],
    steps: int,
    loss: Callable[[int], Tensor],
    checkpoint: Path,
    weight_decay: float = 0.0,
) -> None:
    """Each group of parameters has its peak rate. A run that resumes ends as one that was never stopped."""
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], weight_decay=weight_decay, fused=True)
    done = 0
    if is_whole_zip(checkpoint):
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
        log.info("Resuming from step %d of %d.", done, steps)
    seed, last_saved = torch.initial_seed(), time.monotonic()
    with progress("Training", steps, "steps", done) as bar:
        for step in range(done, steps):
            torch.manual_seed(seed + step)
            share = (step + 0.5) / steps
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
            loss(step).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            bar.update()
            if time.monotonic() - last_saved >= CHECKPOINT_SECONDS:
                state = io.BytesIO()  # PyTorch would hide a full disk behind an error of its own.
                torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}, state)
                with written_atomically(checkpoint) as scratch:
                    scratch.write_bytes(state.getbuffer())
                last_saved = time.monotonic()
