#!/usr/bin/env python3
"""Runs the two papers' own code on a few scenes, for tests/pipeline/authors_test.cpp.

Takes checkouts of ipekoztas/RoPEMover and PradhaanSBhat/Thinking-In-Boxes. Needs node, torch, scipy, Pillow
and opencv-python-headless.
"""

import argparse
import ast
import json
import math
import runpy
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from PIL import Image

WIDTH, HEIGHT, CELL, STRIDE = 160, 128, 16, 11
# Across, down, farther, scale: in the open, over the frame's edge, behind a post, and by less than a token.
MOVES = [(40.0, -24.0, 0.3, 1.5), (-52.5, 47.0, -0.4, 0.7), (71.0, 3.0, 0.9, 1.0), (5.0, 2.0, 0.0, 2.0)]
SIDE, FOCAL, DISTANCE = 512, 600, 700
# The boxes are drawn by the editor's functions, on a canvas that only notes what is filled.
RECORDER = """
const fills = []; let path = [];
const canvas = {beginPath() { path = []; }, moveTo(x, y) { path.push([x, y]); },
  lineTo(x, y) { path.push([x, y]); }, closePath() {}, stroke() {},
  fill() { fills.push([path, this.fillStyle]); }};
let boxes = scene.boxes, floor = computeAutoFloor({y: 0});
({boxes, floor} = rotateScene(boxes, floor, rotMat(...scene.orbit), [floor.x, floor.y, floor.z]));
drawFloor(canvas, side, side, focal, distance, floor);
const farness = box => vlen(sub([0, 0, distance], boxCtr(box)));
for (const box of [...boxes].sort((a, b) => farness(b) - farness(a)))
  drawBox(canvas, side, side, box, focal, distance);
for (const thing of [...boxes, floor]) thing.axes = rotMat(thing.yaw, thing.pitch, thing.roll);
console.log(JSON.stringify({fills, boxes, floor}));
"""


def carries(checkout: Path) -> list[dict[str, Any]]:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    mask = ((x - 50) ** 2 + 2 * (y - 66) ** 2 < 900) & ~((x > 55) & (abs(y - 66) < 3))
    depth = (6 - 0.02 * y + 0.2 * np.sin(x / 9)).astype(np.float32)
    depth[:, 112:122] = 2.5
    depth[mask] = (2 + 0.004 * x)[mask]
    synthesis = runpy.run_path(str(checkout / "ropemover/depth.py"))
    module = ast.parse((checkout / "diffsynth/pipelines/qwen_image.py").read_text())
    module.body = [node for node in module.body if getattr(node, "name", "") == "_warp_single_qwen_rope"]
    scope: dict[str, Any] = {"torch": torch, "math": math, "print": lambda *_: None}
    exec(compile(module, "warp", "exec"), scope)

    grid = (HEIGHT // CELL, WIDTH // CELL)
    tokens = torch.from_numpy(np.array(Image.fromarray(mask).resize(grid[::-1], Image.Resampling.NEAREST)))
    numbers = torch.arange(grid[0] * grid[1]).to(torch.complex64)[:, None]
    cases = []
    for across, down, farther, scale in MOVES:
        target, _ = synthesis["synthesize_target_depth"](depth, mask, round(across), round(down), farther)
        field = torch.from_numpy(synthesis["to_pefield"](target))[None, None]
        gains = torch.nn.functional.interpolate(field, grid, mode="bilinear")
        warped = scope["_warp_single_qwen_rope"](
            numbers, tokens[None, None].float(), across, down, scale, 0, 40
        )
        cases.append(
            {
                "move": [across, down, farther, scale],
                "depth": [round(value, 4) for value in target.flatten()[::STRIDE].tolist()],
                "gains": [round(value, 5) for value in gains.flatten().tolist()],
                "rows": warped.real.flatten().int().tolist(),
            }
        )
    return cases


def layout(checkout: Path, seed: int, output: Path) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    boxes = [
        dict(
            zip(
                ("cx", "cz", "yaw", "pitch", "roll"),
                random.uniform(-1, 1, 5) * [90, 90, 0.4, 3, 0.4],
                strict=True,
            )
        )
        | dict(zip("whd", random.uniform(50, 120, 3), strict=True))
        | {"cy": 0}
        for _ in range(3)
    ]
    scene = {"boxes": boxes, "orbit": [0, random.uniform(-1, 1), random.uniform(0.3, 0.8)]}
    page = (checkout / "src/thinking_in_boxes/box-editor.html").read_text()
    editor = page[page.index("const FACE_COLORS") : page.index("function nearestVert")]
    given = f"const scene = {json.dumps(scene)}, side = {SIDE}, focal = {FOCAL}, distance = {DISTANCE};"
    drawn = json.loads(subprocess.check_output(["node", "-"], input=given + editor + RECORDER, text=True))
    picture = np.full((SIDE, SIDE, 3), 231.0)
    for corners, style in drawn.pop("fills"):
        *colour, alpha = (*json.loads(f"[{style[style.index('(') + 1 : -1]}]"), 1)[:4]
        inside = np.zeros((SIDE, SIDE), np.uint8)
        cv2.fillConvexPoly(inside, np.round((np.array(corners) - 0.5) * 16).astype(np.int32), 1, shift=4)
        picture[inside > 0] += alpha * (colour - picture[inside > 0])
    Image.fromarray(picture.round().astype(np.uint8)).save(output / f"layout-{seed}.png", optimize=True)
    return drawn | {"focal": FOCAL, "distance": DISTANCE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ropemover", "boxes", "output"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    arguments.output.mkdir(exist_ok=True)
    layouts = [layout(arguments.boxes, seed, arguments.output) for seed in range(3)]
    references = {"stride": STRIDE, "carries": carries(arguments.ropemover), "layouts": layouts}
    (arguments.output / "references.json").write_text(json.dumps(references, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
