#!/usr/bin/env python3
"""Saves a small random checkpoint and LoRA of each engine, with what diffusers computes from them in fp32.

Needs diffusers 0.44, transformers 5.27, peft, torch and torchvision.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import models
import numpy as np
import peft
import torch
from diffusers.pipelines.flux.pipeline_flux_kontext import calculate_shift
from diffusers.pipelines.flux2.pipeline_flux2_klein import compute_empirical_mu
from PIL import Image
from safetensors.torch import save_file

PROMPT = "Move the théière to the left; it's 12 杯 🙂.\n"
ROWS, COLUMNS, STEPS, SEED = 5, 7, 3, 11
GUIDANCE = {"qwen": 4.0, "kontext": 3.5, "klein": 1.0}
# Stream, token, and the token whose row of the rotary table it takes on the first two steps.
WARP = [(1, 8, 11), (1, 9, 12), (1, 11, 34), (2, 8, 11), (2, 9, 12)]
WARP_STEPS = 2
ADAPTED = {
    "qwen": "to_q to_k to_v add_q_proj add_k_proj add_v_proj to_out.0 to_add_out net.2 img_mod.1 txt_mod.1",
    "kontext": "to_q to_k to_v to_out.0 ff.net.0.proj ff.net.2 proj_mlp",
    "klein": "to_q to_k to_v to_qkv_mlp_proj linear_in linear_out x_embedder",
}


def save_checkpoint(engine: str, size: str, folder: Path) -> Any:
    parts = {name: make() for name, make in models.makers(engine, size).items()}
    for part in parts.values():
        if isinstance(part, torch.nn.Module):
            for name, tensor in part.state_dict().items():
                if tensor.is_floating_point():
                    tensor.copy_(models.random_like(name, tensor.shape))
            part.to(torch.bfloat16)
    pipeline = models.pipeline_of(engine, parts)
    pipeline.save_pretrained(folder, max_shard_size="100KB" if engine == "qwen" else "1GB")
    return type(pipeline).from_pretrained(folder, torch_dtype=torch.float32)


def adapt(engine: str, pipeline: Any, folder: Path) -> None:
    """qwen's LoRA is saved as DiffSynth does it, and the others by diffusers, with an alpha of their own."""
    config = peft.LoraConfig(
        r=2, lora_alpha=2 if engine == "qwen" else 3, target_modules=ADAPTED[engine].split()
    )
    pipeline.transformer.add_adapter(config)
    own = {name: tensor for name, tensor in pipeline.transformer.state_dict().items() if "lora_" in name}
    for name, tensor in own.items():
        tensor.copy_(models.random_like(name, tensor.shape) * 0.6)
    if engine == "qwen":
        save_file(own, folder / "lora.safetensors")
    else:
        pipeline.save_lora_weights(
            folder,
            transformer_lora_layers=peft.get_peft_model_state_dict(pipeline.transformer),
            transformer_lora_adapter_metadata=config.to_dict(),
            weight_name="lora.safetensors",
        )


def random_picture() -> Image.Image:
    coarse = Image.fromarray(torch.randint(256, (10, 14, 3), dtype=torch.uint8).numpy())
    return coarse.resize((16 * COLUMNS, 16 * ROWS))


def read(engine: str, pipeline: Any, prompt: str, pictures: list[Image.Image]) -> dict[str, Any]:
    """The transformer's arguments that come from the prompt."""
    if engine == "kontext":
        text, pooled, ids = pipeline.encode_prompt(prompt, None)
        return {"encoder_hidden_states": text, "pooled_projections": pooled, "txt_ids": ids}
    if engine == "klein":
        text, ids = pipeline.encode_prompt(prompt)
        return {"encoder_hidden_states": text, "txt_ids": ids}

    # Without these the pipeline gives a picture's tokens the positions of words.
    def mark_pictures(model: Any, args: Any, kwargs: dict[str, Any]) -> None:
        kwargs["mm_token_type_ids"] = (kwargs["input_ids"] == model.config.image_token_id).int()

    width = (384 * 384 * COLUMNS / ROWS) ** 0.5
    seen = [
        picture.resize((round(width / 32) * 32, round(width * ROWS / COLUMNS / 32) * 32))
        for picture in pictures
    ]
    with pipeline.text_encoder.register_forward_pre_hook(mark_pictures, with_kwargs=True):
        return {"encoder_hidden_states": pipeline.encode_prompt(prompt, image=seen)[0]}


def encode(engine: str, pipeline: Any, picture: Image.Image) -> torch.Tensor:
    pixels = pipeline.image_processor.preprocess(picture)
    latents = pipeline._encode_vae_image(pixels.unsqueeze(2) if engine == "qwen" else pixels, None)
    return pack(engine, pipeline, latents)


def pack(engine: str, pipeline: Any, latents: torch.Tensor) -> torch.Tensor:
    if engine == "klein":
        return pipeline._pack_latents(latents)
    return pipeline._pack_latents(latents, 1, 16, 2 * ROWS, 2 * COLUMNS)


def decode(engine: str, pipeline: Any, tokens: torch.Tensor) -> torch.Tensor:
    vae = pipeline.vae
    if engine == "klein":
        tokens = tokens * (vae.bn.running_var + vae.config.batch_norm_eps).sqrt() + vae.bn.running_mean
        return vae.decode(pipeline._unpatchify_latents(tokens.mT.unflatten(2, (ROWS, COLUMNS)))).sample[0]
    latents = pipeline._unpack_latents(tokens, 16 * ROWS, 16 * COLUMNS, 8)
    if engine == "kontext":
        return vae.decode(latents / vae.config.scaling_factor + vae.config.shift_factor).sample[0]
    mean, deviation = (
        torch.tensor(vae.config[key]).view(-1, 1, 1, 1) for key in ("latents_mean", "latents_std")
    )
    return vae.decode(latents * deviation + mean).sample[0, :, 0]


def place(engine: str, pipeline: Any, streams: int) -> dict[str, Any]:
    """The transformer's arguments that say where the pictures' tokens are."""
    if engine == "qwen":
        return {"img_shapes": [[(1, ROWS, COLUMNS)] * streams]}
    if engine == "klein":
        maps = [torch.zeros(1, 1, ROWS, COLUMNS)] * streams
        ids = [pipeline._prepare_latent_ids(maps[0]), pipeline._prepare_image_ids(maps[1:])]
        return {"img_ids": torch.cat(ids, 1), "guidance": None}
    first = pipeline._prepare_latent_image_ids(1, ROWS, COLUMNS, "cpu", torch.float32)
    ids = [first + torch.tensor([stream, 0, 0]) for stream in range(streams)]
    return {"img_ids": torch.cat(ids), "guidance": torch.tensor([GUIDANCE[engine]])}


class RopeEditor:
    """A hook on the transformer's position embedding that writes RoPEMover's depth and warp."""

    def __init__(self, depth: torch.Tensor, tokens: int) -> None:
        self.depth, self.tokens, self.warped = depth, tokens, True
        self.text = self.pictures = torch.empty(0)

    def edit(self, table: torch.Tensor) -> torch.Tensor:
        plain = table.clone().unflatten(0, (-1, ROWS * COLUMNS))
        plain[:2, :, 0] = self.depth.to(plain.dtype)
        edited = plain.clone()
        for stream, token, destination in WARP if self.warped else []:
            edited[stream, token] = plain[stream, destination]
        self.pictures = edited.flatten(0, 1)
        return self.pictures

    def __call__(self, module: Any, args: Any, output: tuple[torch.Tensor, torch.Tensor]) -> Any:
        if output[0].is_complex():
            self.text = output[1]
            return self.edit(output[0]), output[1]
        table = torch.complex(output[0][:, ::2], output[1][:, ::2])
        text = len(table) - self.tokens if len(table) != 512 else 512
        if text > 0:
            self.text = table[:text]
        if text < len(table):
            table = torch.cat([table[:text], self.edit(table[text:])])
        return table.real.repeat_interleave(2, 1), table.imag.repeat_interleave(2, 1)


def schedule(engine: str, pipeline: Any) -> None:
    config = pipeline.scheduler.config
    limits = (config.base_image_seq_len, config.max_image_seq_len, config.base_shift, config.max_shift)
    tokens = ROWS * COLUMNS
    mu = compute_empirical_mu(tokens, STEPS) if engine == "klein" else calculate_shift(tokens, *limits)
    pipeline.scheduler.set_timesteps(sigmas=np.linspace(1, 1 / STEPS, STEPS), mu=mu)


def run(engine: str, pipeline: Any) -> dict[str, torch.Tensor]:
    pictures = [random_picture() for _ in range(3 if engine == "kontext" else 2)]
    prompts = [
        read(engine, pipeline, prompt, pictures)
        for prompt in ([PROMPT, ""] if engine == "qwen" else [PROMPT])
    ]
    references = [encode(engine, pipeline, picture) for picture in pictures]
    editor = RopeEditor(1 + torch.rand(ROWS * COLUMNS), (len(pictures) + 1) * ROWS * COLUMNS)
    pipeline.transformer.pos_embed.register_forward_hook(editor)
    schedule(engine, pipeline)
    shape = (1, 128, ROWS, COLUMNS) if engine == "klein" else (1, 16, 2 * ROWS, 2 * COLUMNS)
    x = pack(engine, pipeline, torch.randn(shape, generator=torch.Generator().manual_seed(SEED)))
    kept = {
        "pictures": torch.from_numpy(np.stack(pictures)),
        "depth": editor.depth,
        "text": prompts[0]["encoder_hidden_states"][0],
        "latents": torch.cat([x, *references], 1)[0],
        "sigmas": pipeline.scheduler.sigmas[:-1],
    }
    for step, time in enumerate(pipeline.scheduler.timesteps):
        editor.warped = step < WARP_STEPS
        shared = place(engine, pipeline, len(pictures) + 1) | {"timestep": time[None] / 1000}
        velocities = [
            pipeline.transformer(torch.cat([x, *references], 1), **shared, **prompt).sample[:, : x.shape[1]]
            for prompt in reversed(prompts)
        ]
        kept[f"velocity.{step}"] = velocities[-1][0]
        kept.setdefault("rope", torch.view_as_real(torch.cat([editor.text, editor.pictures])))
        guided = velocities[0] + GUIDANCE[engine] * (velocities[-1] - velocities[0])
        x = pipeline.scheduler.step(guided, time, x).prev_sample
    return kept | {"picture": decode(engine, pipeline, x).clamp(-1, 1).permute(1, 2, 0)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", choices=list(models.SMALL), default="small")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    for engine in models.ENGINES:
        torch.manual_seed(1)
        folder = arguments.output / engine
        pipeline = save_checkpoint(engine, arguments.size, folder)
        adapt(engine, pipeline, folder)
        request = {"prompt": PROMPT, "steps": STEPS, "seed": SEED, "guidance": GUIDANCE[engine]}
        request |= {"warp": WARP, "warpSteps": WARP_STEPS}
        tensors = {name: tensor.contiguous() for name, tensor in run(engine, pipeline).items()}
        save_file(tensors, folder / "reference.safetensors", {"request": json.dumps(request)})


if __name__ == "__main__":
    main()
