"""Trains the shape prior on random shapes alone, and writes its weights. Needs torch, numpy and OpenCV."""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from network import Network
from portraits import Batch, crooked, portraits_of
from torch import Tensor
from torch.nn import functional
from views import views

WEIGHTS = Path(__file__).parents[2] / "geometry/solid/network.f16"
BATCH = 96
BOX_WEIGHTS = torch.tensor([1.5, 1.5, 0.4, 0.6, 0.4, 0.4])


def dataset(count: int) -> list[Tensor]:
    *maps, boxes = (
        torch.from_numpy(np.array(column)) for column in zip(*islice(views(), count), strict=True)
    )
    return [*(x[:, None] if x.ndim == 3 else x.view(-1, 1, 1, 1) for x in maps), boxes]


def loss_of(batch: Batch, relief: Tensor, box: Tensor) -> Tensor:
    def miss(error: Tensor) -> Tensor:
        return (error.square() + 0.02**2).sqrt()

    error = relief - batch.relief
    hovering = batch.heights(relief, box[:, 1]) - batch.heights(batch.relief, batch.box[:, 1])
    inner = batch.coverage[..., 1:, 1:] * batch.coverage[..., :-1, :-1]
    ripple = (error.diff(dim=2)[..., 1:].abs() + error.diff(dim=3)[..., 1:, :].abs()) * inner
    return (
        batch.mean(2 * miss(error) + miss(hovering) * batch.standing).mean()
        + ripple.sum() / inner.sum()
        + (miss(box - batch.box)[:, :6] @ BOX_WEIGHTS).mean()
        + 0.15 * functional.mse_loss(box[:, 6:8], batch.box[:, 6:8])
        + 0.15 * functional.binary_cross_entropy_with_logits(box[:, 8], batch.box[:, 8])
    )


def orthogonalised(gradient: Tensor) -> Tensor:
    """The Newton-Schulz iteration of the Muon optimiser (Jordan et al., 2024)."""
    x = (gradient.flatten(1) / (gradient.norm() + 1e-9)).bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.float().view(gradient.shape)


def train(data: list[Tensor], steps: int) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)
    ends = {network.box.weight, network.from_fine[-1].weight}
    momenta = {
        weight: torch.zeros_like(weight)
        for weight in network.parameters()
        if weight.ndim > 1 and weight not in ends
    }
    adam = torch.optim.Adam([weight for weight in network.parameters() if weight not in momenta])
    recent = 0.0
    for step in range(steps):
        chosen = torch.randint(len(data[0]), [BATCH])
        batch = Batch(*(column[chosen].float() for column in data))
        batch = crooked(batch.mirrored() if step % 2 else batch)
        portraits = portraits_of(batch)
        with torch.autocast("cpu"):
            relief, box = network(portraits)
        loss = loss_of(batch, relief, box)
        network.zero_grad()
        loss.backward()
        rate = min((step + 1) / 50, 1 - step / steps)
        adam.param_groups[0]["lr"] = 3e-3 * rate
        adam.step()
        for weight, momentum in momenta.items():
            momentum.lerp_(weight.grad, 0.08)
            weight.data.mul_(1 - 6e-4 * rate).sub_(orthogonalised(momentum), alpha=0.02 * rate)
        recent += (loss.item() - recent) / min(step + 1, 100)
        if step % 500 == 499:
            print(f"step {step + 1}: loss {recent:.4f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", type=int, default=90_000)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    train(dataset(options.views), options.steps).save(options.output)


if __name__ == "__main__":
    main()
