"""Writes tests/inference/references.json: samples of what transformers computes in fp32.

Needs torch, numpy and transformers 5.27.1. The picture and the earlier mask are the ones that
tests/inference/networks_test.cpp generates.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import DPTForDepthEstimation, Sam2Model

OUTPUT = Path(__file__).parent.parent / "tests/inference/references.json"
DPT = ("Intel/dpt-large", "bc15f29aa3a80d532f2ed650b5e16ac48d8958f9")
SAM = ("facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5")
STRIDE = 601  # A prime, so that the samples fall in every row, column and tile position.

# Points are x, y and a label: 0 outside, 1 inside, 2 and 3 a rectangle's corners.
PROMPTS: list[dict[str, Any]] = [
    {"points": [[400, 600, 1]], "earlier": False},
    {"points": [[400.5, 600.25, 1], [760, 500, 0]], "earlier": True},
    {"points": [[220, 420, 2], [580, 780, 3]], "earlier": False},
]


def picture(side: int) -> torch.Tensor:
    """A ball and a box on a chequered floor, from 0 to 1, in whole numbers until the last step."""
    y, x = np.mgrid[:side, :side] * 1024 // side
    chequer = (x // 64 + y // 32) % 2 * 40
    rgb = np.stack([90 + y // 8, 120 + x // 16, 200 - y // 8], -1)
    rgb = np.where((y > 480)[..., None], np.stack([150 + chequer, 110 + chequer, y // 8], -1), rgb)
    rgb[(x > 680) & (x < 860) & (y > 360) & (y < 640)] = (30, 140, 60)
    ball = (x - 400) ** 2 + (y - 600) ** 2 < 170**2
    rgb[ball] = np.stack([250 - (y - 430) // 3, 40 + x // 32, 30 + chequer // 8], -1)[ball]
    return torch.from_numpy(rgb).permute(2, 0, 1)[None].float() / 255


def earlier_mask() -> torch.Tensor:
    y, x = np.mgrid[:256, :256]
    return torch.from_numpy(np.where((x - 100) ** 2 + (y - 150) ** 2 < 40**2, 8, -8)).float()


def samples(values: torch.Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten()[::STRIDE].tolist()]


def dpt_reference() -> list[float]:
    model = DPTForDepthEstimation.from_pretrained(DPT[0], revision=DPT[1]).eval()
    return samples(model(picture(384) * 2 - 1).predicted_depth)


def sam_inputs(prompt: dict[str, Any]) -> dict[str, torch.Tensor]:
    points = torch.tensor(prompt["points"], dtype=torch.float32)
    inputs = {"input_masks": earlier_mask()[None, None]} if prompt["earlier"] else {}
    if points[0, 2] == 2:
        return inputs | {"input_boxes": points[:, :2].reshape(1, 1, 4)}
    return inputs | {
        "input_points": points[None, None, :, :2],
        "input_labels": points[None, None, :, 2].int(),
    }


def sam_references() -> list[dict[str, Any]]:
    model = Sam2Model.from_pretrained(SAM[0], revision=SAM[1]).eval()
    model.mask_decoder.dynamic_multimask_via_stability = False
    mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
    deviation = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
    encoding = model.get_image_embeddings((picture(1024) - mean) / deviation)
    references = []
    for prompt in PROMPTS:
        answers = [
            model(image_embeddings=encoding, multimask_output=several, **sam_inputs(prompt))
            for several in (False, True)
        ]
        logits = [samples(mask) for answer in answers for mask in answer.pred_masks[0, 0]]
        qualities = [score for answer in answers for score in answer.iou_scores[0, 0].tolist()]
        references.append(prompt | {"logits": logits, "qualities": qualities})
    return references


def main() -> None:
    with torch.no_grad():
        references = {"stride": STRIDE, "dpt": dpt_reference(), "sam": sam_references()}
    OUTPUT.write_text(json.dumps(references, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
