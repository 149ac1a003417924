#!/usr/bin/env python3
"""Runs diffusers' transformer on a first-step.safetensors of 512 by 512 pictures, and prints its time for one
pass and how far its velocity is from the file's. Without such a file it makes a whole edit of that size, in
four steps without guidance. Needs the packages of make_checkpoints.py.
"""

import argparse
import json
import resource
import time
from pathlib import Path
from typing import Any

import diffusers
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file

SIDE = 32
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def pooled_prompt(checkpoint: Path, prompt: str) -> torch.Tensor:
    ids = transformers.AutoTokenizer.from_pretrained(checkpoint / "tokenizer")(
        prompt, return_tensors="pt"
    ).input_ids
    clip = transformers.CLIPTextModel.from_pretrained(checkpoint / "text_encoder", dtype=torch.float32)
    return clip(ids).pooler_output


def arguments_for(model: Any, step: dict[str, torch.Tensor], checkpoint: Path, prompt: str) -> dict[str, Any]:
    """The position embedding is replaced by the file's table, so that a warp counts."""
    text, pictures = len(step["text"]), len(step["latents"])
    rope = step["rope"].to(model.device)
    tensors = {"hidden_states": step["latents"][None], "encoder_hidden_states": step["text"][None]}
    tensors["timestep"] = step["sigmas"][:1]
    others: dict[str, Any] = {}
    if "zero_cond_t" in model.config:
        table = torch.view_as_complex(rope)
        model.pos_embed.forward = lambda *_, **__: (table[text:], table[:text])
        others["img_shapes"] = [[(1, SIDE, SIDE)] * (pictures // SIDE**2)]
    else:
        both = rope.repeat_interleave(2, 1)
        parts = {text: both[:text], pictures: both[text:], text + pictures: both}
        model.pos_embed.forward = lambda ids: parts[len(ids)].unbind(2)
        tensors |= {"txt_ids": torch.zeros(text, 4), "img_ids": torch.zeros(pictures, 4)}
    if "pooled_projection_dim" in model.config:
        tensors |= {"pooled_projections": pooled_prompt(checkpoint, prompt), "guidance": torch.tensor([3.5])}
    return others | {name: tensor.to(model.device, model.dtype) for name, tensor in tensors.items()}


def time_pass(checkpoint: Path, arguments: argparse.Namespace) -> str:
    folder = checkpoint / "transformer"
    kind = getattr(diffusers, json.loads((folder / "config.json").read_text())["_class_name"])
    model = kind.from_pretrained(folder, dtype=getattr(torch, arguments.type)).to(DEVICE)
    step = load_file(arguments.first_step)
    inputs = arguments_for(model, step, checkpoint, arguments.prompt)
    for _ in range(arguments.passes):
        start = time.perf_counter()
        velocity = model(**inputs).sample[0, : len(step["velocity"])].float().cpu()
        seconds = time.perf_counter() - start
    error = (velocity - step["velocity"]).norm() / velocity.norm()
    return f"one pass {seconds:.3f} s, velocity off by {error:.5f}"


def time_edit(checkpoint: Path, arguments: argparse.Namespace) -> str:
    pipeline = diffusers.DiffusionPipeline.from_pretrained(checkpoint, dtype=getattr(torch, arguments.type))
    pipeline.to(DEVICE).set_progress_bar_config(disable=True)
    side = 16 * SIDE
    photo = Image.effect_noise((side, side), 64).convert("RGB")
    for _ in range(arguments.passes):
        start = time.perf_counter()
        pipeline(
            image=photo, prompt="Move it.", height=side, width=side, num_inference_steps=4, guidance_scale=1
        )
        seconds = time.perf_counter() - start
    return f"one edit {seconds:.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("first_step", type=Path, nargs="?")
    parser.add_argument("--prompt", default="", help="for kontext's CLIP")
    parser.add_argument("--type", choices=["bfloat16", "float32"], default="bfloat16")
    parser.add_argument("--passes", type=int, default=2, help="the last is timed")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    result = (time_pass if arguments.first_step else time_edit)(arguments.checkpoint, arguments)
    print(f"diffusers: {result}, peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000} MB")


if __name__ == "__main__":
    main()
