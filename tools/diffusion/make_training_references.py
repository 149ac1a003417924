#!/usr/bin/env python3
"""Writes what tests/training compares with: one LoRA step of diffusers with peft on each small checkpoint,
and 50 steps of AdamW and of Prodigy. Needs peft and prodigyopt besides diffusers.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import diffusers as df
import peft
import prodigyopt
import torch
from safetensors.torch import save_file

ROWS, COLUMNS, STREAMS, WORDS, SIGMA = 2, 3, 3, 5, 0.6
LAYERS = ["to_q", "to_k", "to_v", "to_out.0", "add_k_proj", "net.2", "img_mod.1", "to_qkv_mlp_proj"]
LAYERS += ["linear_in", "x_embedder"]


def places(axes: int, stream_step: int) -> torch.Tensor:
    grid = torch.cartesian_prod(
        torch.arange(STREAMS) * stream_step, torch.arange(ROWS), torch.arange(COLUMNS)
    )
    return torch.nn.functional.pad(grid, (0, axes - 3)).float()


def arguments_for(engine: str, lesson: dict[str, torch.Tensor]) -> dict[str, Any]:
    if engine == "qwen":
        return {"img_shapes": [[(1, ROWS, COLUMNS)] * STREAMS]}
    if engine == "kontext":
        positions = {"img_ids": places(3, 1), "txt_ids": torch.zeros(WORDS, 3)}
        return {"pooled_projections": lesson["pooled"], "guidance": torch.ones(1), **positions}
    words = torch.nn.functional.pad(torch.arange(WORDS)[:, None], (3, 0)).float()
    return {"img_ids": places(4, 10), "txt_ids": words}


def write_step(engine: str, checkpoints: Path, output: Path) -> None:
    folder = checkpoints / engine / "transformer"
    kind = json.loads((folder / "config.json").read_text())["_class_name"]
    model = getattr(df, kind).from_pretrained(folder).float().requires_grad_(False)
    model.add_adapter(peft.LoraConfig(r=2, lora_alpha=2, target_modules=LAYERS, init_lora_weights=False))
    streams = torch.randn(STREAMS, ROWS, COLUMNS, model.config.in_channels)
    lesson = {"streams": streams, "text": torch.randn(WORDS, model.config.joint_attention_dim)}
    lesson |= {"noise": torch.randn_like(streams[0]), "depth": torch.zeros(0), "warp": torch.zeros(0)}
    if engine == "kontext":
        lesson["pooled"] = torch.randn(1, model.config.pooled_projection_dim)
    latents = torch.cat([torch.lerp(streams[0], lesson["noise"], SIGMA)[None], streams[1:]]).flatten(0, 2)
    velocity = model(
        hidden_states=latents[None],
        encoder_hidden_states=lesson["text"][None],
        timestep=torch.tensor([SIGMA]),
        **arguments_for(engine, lesson),
    ).sample[0, : ROWS * COLUMNS]
    loss = torch.nn.functional.mse_loss(velocity, (lesson["noise"] - streams[0]).flatten(0, 1))
    loss.backward()
    named = {"transformer." + name.replace(".default", ""): value for name, value in model.named_parameters()}
    adapter = {name: value for name, value in named.items() if value.requires_grad}
    gradients = {name: value.grad for name, value in adapter.items() if value.grad is not None}
    save_file({**lesson, **gradients, "loss": loss.detach()}, output / f"{engine}-step.safetensors")
    save_file(
        {name: value.detach() for name, value in adapter.items()}, output / f"{engine}-lora.safetensors"
    )


def write_optimisers(output: Path) -> None:
    """Each follows the gradient of log cosh(x - goal), whose goal wanders."""
    tensors = {"start": torch.randn(24), "goals": torch.randn(24) + 0.3 * torch.randn(50, 24)}
    makers = {
        "adamw": lambda x: torch.optim.AdamW([x], lr=0.05, weight_decay=0.01),
        "prodigy": lambda x: prodigyopt.Prodigy(
            [x], weight_decay=0.01, use_bias_correction=True, safeguard_warmup=True
        ),
    }
    for name, make in makers.items():
        x = (tensors["start"] * 0.01).requires_grad_()
        optimiser, path = make(x), []
        for goal in tensors["goals"]:
            x.grad = torch.tanh(x.detach() - goal)
            optimiser.step()
            path.append(x.detach().clone())
        tensors[name] = torch.stack(path)
    save_file(tensors, output / "optimisers.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, help="what make_checkpoints.py has written")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    for engine in ("qwen", "kontext", "klein"):
        write_step(engine, options.checkpoints, options.output)
    write_optimisers(options.output)


if __name__ == "__main__":
    main()
