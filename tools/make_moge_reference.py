"""Writes tests/inference/moge/: a checkpoint of random weights, and what MoGe's own code computes with it.

Needs torch, scipy and a clone of microsoft/MoGe (made with commit 0744441), whose path is the argument.
The network has the sizes of moge-2-vits-normal. To keep the file small, every tensor is a strided view
of one of a few short runs of random numbers. The picture is the one that moge_test.cpp generates.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import torch

OUTPUT = Path(__file__).parent.parent / "tests/inference/moge"
WIDTH, HEIGHT, TOKENS, STRIDE = 121, 83, 40, 101
RUN = 2600


def stack(inputs: list[int], output: int | None) -> dict[str, Any]:
    return {
        "dim_in": inputs,
        "dim_out": [None, None, None, None, output] if output else None,
        "dim_res_blocks": WIDTHS,
        "num_res_blocks": [0, 1, 1, 1, 0],
        "res_block_in_norm": "none",
        "res_block_hidden_norm": "none",
        "resamplers": ["conv_transpose", "conv_transpose", "conv_transpose", "bilinear"],
    }


WIDTHS = [384, 256, 128, 64, 32]
CONFIG = {
    "encoder": {"backbone": "dinov2_vits14", "intermediate_layers": [5, 11], "dim_out": 384},
    "neck": stack([386, 2, 2, 2, 2], None),
    "points_head": stack(WIDTHS, 3),
    "normal_head": stack(WIDTHS, 3),
    "mask_head": stack(WIDTHS, 1),
    "scale_head": {"dims": [384, 384, 384, 1]},
    "remap_output": "exp",
    "num_tokens_range": [1200, 3600],
}


def random_state(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    runs = {spread: torch.randn(RUN) * spread for spread in (0.01, 0.03, 0.3)}
    gains = 1 + torch.randn(500) * 0.3
    state = model.state_dict()
    for name, tensor in model.named_parameters():
        inputs = tensor[0].numel()
        run = runs[0.3 if inputs < 40 or "_embed" in name else 0.03 if inputs < 700 else 0.01]
        if tensor.dim() == 1:
            run = runs[0.03] if name.endswith("bias") else gains
        # The shortest axes take the longest strides.
        order = sorted(range(tensor.dim()), key=lambda axis: -tensor.shape[axis])
        strides = [(1, 2, 23, 37)[order.index(axis)] for axis in range(tensor.dim())]
        span = sum((side - 1) * stride for side, stride in zip(tensor.shape, strides, strict=True))
        state[name] = run.as_strided(tensor.shape, strides, random.randrange(len(run) - span))
    return state


def picture() -> torch.Tensor:
    y, x = torch.meshgrid(torch.arange(HEIGHT), torch.arange(WIDTH), indexing="ij")
    return torch.stack([x * 2, (x // 9 + y // 7) % 2 * 200, (x * y) % 256]) / 255


def samples(values: torch.Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten()[::STRIDE].tolist()]


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    for unused in ("utils3d", "huggingface_hub", "cv2"):
        sys.modules[unused] = MagicMock()
    from moge.model.v2 import MoGeModel

    torch.manual_seed(1)
    random.seed(1)
    OUTPUT.mkdir(exist_ok=True)
    torch.save({"model_config": CONFIG, "model": random_state(MoGeModel(**CONFIG))}, OUTPUT / "model.pt")
    with torch.no_grad():
        result = MoGeModel.from_pretrained(OUTPUT / "model.pt").eval()(picture()[None], TOKENS)
    reference = {"width": WIDTH, "height": HEIGHT, "tokens": TOKENS, "stride": STRIDE}
    values = {"xyz": samples(result["points"]), "valid": samples(result["mask"])}
    scale = {"scale": result["metric_scale"].item()}
    (OUTPUT / "reference.json").write_text(
        json.dumps(reference | values | scale, separators=(",", ":")) + "\n"
    )


if __name__ == "__main__":
    main()
