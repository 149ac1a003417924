"""Spoils true views the way that a mask, a depth model and a guessed camera do."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from views import FILL, SIDE

Y = ((torch.arange(SIDE) - (SIDE - 1) / 2) / FILL).view(1, 1, SIDE, 1)
X = Y.transpose(2, 3)
MIRRORED = torch.tensor([-1, 1, 1, 1, 1, -1, 1, -1, 1])


class Batch(NamedTuple):
    """Views as tensors of four axes, save `box`."""

    coverage: Tensor
    relief: Tensor
    pitch: Tensor
    angle: Tensor
    standing: Tensor
    box: Tensor

    def mirrored(self) -> "Batch":
        return self._replace(
            coverage=self.coverage.flip(3), relief=self.relief.flip(3), box=self.box * MIRRORED
        )

    def drop(self, y: Tensor) -> Tensor:
        """How far the ray through row `y` falls on its way to depth 1."""
        return self.pitch.sin() + y * self.angle * self.pitch.cos()

    def heights(self, relief: Tensor, foot: Tensor) -> Tensor:
        """Above the floor through row `foot`."""
        inverse = (1 + self.angle * relief).clamp(min=0.3)
        return (self.drop(foot.view(-1, 1, 1, 1)) - self.drop(Y) / inverse) / self.angle

    def mean(self, image: Tensor) -> Tensor:
        return (image * self.coverage).sum((2, 3), True) / self.coverage.sum((2, 3), True).clamp(min=1e-3)

    def blurred(self, image: Tensor, cells: float) -> Tensor:
        kernel = torch.exp(-(((Y - X)[0, 0] * FILL / cells) ** 2) / 2)
        return (kernel @ (image * self.coverage) @ kernel) / (kernel @ self.coverage @ kernel + 1e-6)

    def noise(self, deviation: float) -> Tensor:
        return deviation * torch.randn_like(self.pitch)


def waves(count: int, channels: int, knots: int) -> Tensor:
    basis = torch.exp(-(((Y[0, 0] - torch.linspace(-0.5, 0.5, knots)) * (knots - 1) / 0.75) ** 2))
    return basis @ torch.randn(count, channels, knots, knots) @ basis.T


def crooked(batch: Batch) -> Batch:
    """Real things are a little bent, and the camera's roll is known only roughly."""
    roll = batch.noise(0.02)
    place = torch.cat([X - roll * Y, Y + roll * X], 1) + waves(len(roll), 2, 4) * batch.noise(0.007)
    both = torch.cat([batch.coverage, batch.coverage * batch.relief], 1)
    grid = place.movedim(1, -1) * (2 * FILL / SIDE)
    coverage, weighted = functional.grid_sample(both, grid, align_corners=False).split(1, 1)
    box = batch.box.clone()
    box[:, 0] += roll.flatten() * box[:, 1]
    return batch._replace(coverage=coverage, relief=weighted / coverage.clamp(min=1e-3), box=box)


def measured(batch: Batch, quality: Tensor) -> Tensor:
    """The relief as a depth model sees it: blurred, too tall, leaning and lumpy."""
    fault = 1.6 * (1 - quality)
    heights = batch.heights(batch.relief, batch.box[:, 1])
    upright = (batch.mean(heights) / 0.2).clamp(0.15, 1)
    seen = torch.lerp(
        batch.blurred(batch.relief, 0.7), batch.blurred(batch.relief, 3), (fault / 1.2).clamp(max=1)
    )
    taller = (0.13 + batch.noise(0.15)) * heights / (0.4 * batch.pitch.sin().clamp(min=0.1)).sqrt()
    deeper = (batch.noise(0.45) - 0.15).clamp(min=-0.9) * (seen - batch.mean(seen))
    lumps = 0.05 * waves(len(fault), 1, 4) + 0.025 * waves(len(fault), 1, 8)
    lean = batch.noise(0.2) * X + batch.noise(0.25) * Y + batch.noise(0.08) + lumps * batch.noise(0.5).exp()
    return seen + fault * (taller + upright * (deeper + lean))


def portraits_of(batch: Batch) -> Tensor:
    """The network's input; see Portrait in geometry/solid/portrait.h."""
    draw = torch.rand_like(batch.pitch)
    quality = torch.rand_like(draw) * torch.where(draw < 0.8, 0.5, 0.8) + 0.2
    own = measured(batch, quality)
    quality = quality * (draw > 0.1)
    mask = batch.coverage * (quality > 0)
    channels = [
        batch.coverage,
        mask * 2 * (own - batch.mean(own)).clamp(-1, 1),
        mask * batch.standing * batch.heights(own, batch.box[:, 1]).clamp(-0.5, 2),
        2 * Y,
        2 * (batch.pitch + batch.noise(0.07) * (1.1 - quality)).sin(),
        batch.angle * batch.noise(0.2).exp(),
        batch.standing,
        quality,
    ]
    return torch.stack([channel.expand_as(mask)[:, 0] for channel in channels], 3).movedim(3, 1)
