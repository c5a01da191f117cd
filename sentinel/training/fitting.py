"""The training loop that every network shares: seeded, resumable, on CUDA where there is one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from sentinel.store.atomic import drafting


@dataclass(frozen=True, slots=True)
class Batch:
    inputs: tuple[NDArray[Any], ...]
    labels: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    steps_per_epoch: int
    learning_rate: float = 2e-3
    seed: int = 0


def reshuffled(drawn: Sequence[Batch], count: int, rng: Generator) -> Iterator[Batch]:
    """The same examples, dealt at random into `count` batches."""
    inputs = [np.concatenate(part) for part in zip(*(it.inputs for it in drawn), strict=True)]
    labels = np.concatenate([batch.labels for batch in drawn])
    for rows in np.array_split(rng.permutation(len(labels)), count):
        yield Batch(tuple(part[rows] for part in inputs), labels[rows])


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits, labels, label_smoothing=0.01)


def fit(
    network: nn.Module,
    batches: Callable[[Generator], Iterable[Batch]],
    schedule: Schedule,
    checkpoint: Path,
    criterion: Callable[[Tensor, Tensor], Tensor] = cross_entropy,
) -> None:
    """Trains on an epoch's `batches` at a time, going on from `checkpoint` if it exists."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = schedule.epochs * schedule.steps_per_epoch
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, schedule.learning_rate, steps, pct_start=0.15
    )
    parts = {"network": network, "optimiser": optimiser, "rates": rates}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=device).items():
            parts[name].load_state_dict(state)
    console = Console(stderr=True)
    epochs = range(rates.last_epoch // schedule.steps_per_epoch, schedule.epochs)
    for epoch in track(epochs, "Training", console=console, transient=True):
        # Seeding each epoch afresh makes a resumed run the same as an unbroken one.
        rng = np.random.default_rng([schedule.seed, epoch])
        torch.manual_seed(int(rng.integers(2**31)))
        losses = []
        for _, batch in zip(range(schedule.steps_per_epoch), batches(rng), strict=False):
            logits = network(*(torch.from_numpy(each).to(device) for each in batch.inputs))
            labels = torch.from_numpy(batch.labels).to(device)
            loss = criterion(logits, labels)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            rates.step()
            losses.append(loss.item())
        _save({name: part.state_dict() for name, part in parts.items()}, checkpoint)
        console.print(f"Epoch {epoch + 1} of {schedule.epochs}: loss {np.mean(losses):.4f}")
    network.cpu().eval()


def _save(states: dict[str, Any], checkpoint: Path) -> None:
    with drafting(checkpoint) as draft:
        torch.save(states, draft)
