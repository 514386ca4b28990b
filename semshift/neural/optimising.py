"""The training loop that trainers share: AdamW, a rising then falling rate, and checkpoints."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from semshift.domain.console import log, progress
from semshift.io.checkpoints import Checkpoint
from semshift.neural.memory import explaining_memory

WARM_UP = 0.05


@explaining_memory()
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
    done, saving = 0, Checkpoint(checkpoint)
    if saving.is_whole():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
        log.info("Resuming from step %d of %d.", done, steps)
    seed = torch.initial_seed()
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
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}
            saving.save_if_due(partial(torch.save, state))
