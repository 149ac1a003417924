"""The network that geometry/solid/network.cpp runs."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


def doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2, mode="bilinear")


class Network(nn.Module):
    """A U-Net whose bottom sees the whole portrait. Layers are declared, and saved, in the order of use."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = convolution(8, 24, 2)
        self.middle = nn.Sequential(convolution(24, 32, 2), convolution(32, 32))
        self.coarse = nn.Sequential(convolution(32, 48, 2), convolution(48, 48))
        self.coarsest = convolution(48, 64, 2)
        self.whole = nn.Sequential(dense(576, 128), dense(128, 128))
        self.box = nn.Linear(128, 9)
        self.hint = nn.Linear(128, 48)
        self.from_coarse = nn.Sequential(convolution(48, 48), convolution(48, 32))
        self.from_middle = nn.Sequential(convolution(32, 32), convolution(32, 24))
        self.from_fine = nn.Sequential(convolution(24, 16), nn.Conv2d(16, 4, 3, padding=1))

    def forward(self, portraits: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(portraits)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        whole = self.whole(self.coarsest(coarse).permute(0, 2, 3, 1).flatten(1))
        x = self.from_coarse(coarse + self.hint(whole)[..., None, None])
        x = self.from_fine(fine + doubled(self.from_middle(middle + doubled(x))))
        with torch.autocast("cpu", enabled=False):
            return functional.pixel_shuffle(x.float(), 2), self.box(whole.float())

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """Writes half floats: for each output of each layer its weights, channels last, then its bias."""
        layers: list[Tensor] = []
        for module in self.modules():
            if isinstance(module, nn.Conv2d | nn.Linear):
                bias = torch.zeros(len(module.weight)) if module.bias is None else module.bias
                layers.append(torch.cat([module.weight.movedim(1, -1).flatten(1), bias[:, None]], 1))
            elif isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                gain = module.weight / (module.running_var + module.eps).sqrt()
                layers[-1] *= gain[:, None]
                layers[-1][:, -1] += module.bias - gain * module.running_mean
        torch.cat([layer.flatten() for layer in layers]).half().numpy().tofile(path)
