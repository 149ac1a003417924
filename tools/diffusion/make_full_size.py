#!/usr/bin/env python3
"""Describes or writes checkpoints of the published sizes. Needs the packages of make_checkpoints.py.

manifest  prints each component's config and the names and shapes of its tensors
random    writes a pipeline with random bf16 weights, for timing
wide      copies a small checkpoint, and gives its transformer two blocks of the published width
"""

import argparse
import json
import re
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import models
import torch
from safetensors.torch import save_file

SHARD_BYTES = 3e9


def empty_parts(engine: str) -> dict[str, Any]:
    with torch.device("meta"):
        return {name: make() for name, make in models.makers(engine, "full").items()}


def published_shapes(part: torch.nn.Module) -> dict[str, torch.Size]:
    """Under the names of the publishers' files, which are older than transformers' own, and hold no ties."""
    prefix = "text_model." if type(part).__name__ == "CLIPTextModel" else ""
    tensors = dict(part.named_parameters()) | {
        k: v for k, v in part.state_dict().items() if k.startswith("bn.")
    }
    return {
        prefix + name.replace("model.visual.", "visual.").replace(".language_model.", "."): tensor.shape
        for name, tensor in tensors.items()
    }


def config_of(part: Any) -> dict[str, Any]:
    return json.loads(
        part.to_json_string() if hasattr(part, "to_json_string") else part.config.to_json_string()
    )


def compact(shapes: dict[str, torch.Size]) -> list[Any]:
    """Rows of a name with # for its first number, a shape, and the numbers."""
    numbers = defaultdict(list)
    for name, shape in shapes.items():
        found = re.search(r"\d+", name)
        numbers[re.sub(r"\d+", "#", name, count=1), shape].append(int(found[0]) if found else 0)
    return [[name, list(shape), values] for (name, shape), values in numbers.items()]


def manifest() -> dict[str, Any]:
    return {
        engine: {
            name: {"config": config_of(part), "tensors": compact(published_shapes(part))}
            for name, part in empty_parts(engine).items()
            if isinstance(part, torch.nn.Module)
        }
        for engine in models.ENGINES
    }


def write_weights(shapes: dict[str, torch.Size], folder: Path, stem: str) -> None:
    shards: list[list[str]] = [[]]
    for name in shapes:
        if 2 * sum(shapes[earlier].numel() for earlier in shards[-1]) > SHARD_BYTES:
            shards.append([])
        shards[-1].append(name)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    files: dict[str, str] = {}
    for number, names in enumerate(shards, 1):
        file = f"{stem}-{number:05}-of-{len(shards):05}.safetensors"
        tensors = {name: models.random_like(name, shapes[name], device).bfloat16().cpu() for name in names}
        save_file(tensors, folder / file, {"format": "pt"})
        files |= dict.fromkeys(names, file)
    (folder / f"{stem}.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": files}))


def write_random(engine: str, folder: Path, share: float) -> None:
    parts = empty_parts(engine)
    config = parts["transformer"].config
    fewer = {
        key: max(1, round(config[key] * share))
        for key in ("num_layers", "num_single_layers")
        if key in config
    }
    with torch.device("meta"):
        parts["transformer"] = type(parts["transformer"]).from_config(config, **fewer)
    models.pipeline_of(engine, parts).save_config(folder)
    for name, part in parts.items():
        if not isinstance(part, torch.nn.Module):
            part.save_pretrained(folder / name)
            continue
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "config.json").write_text(json.dumps(config_of(part)))
        stem = "model" if name.startswith("text_encoder") else "diffusion_pytorch_model"
        write_weights(published_shapes(part), folder / name, stem)


def write_wide(engine: str, small: Path, folder: Path) -> None:
    shutil.copytree(small, folder, ignore=shutil.ignore_patterns("transformer"))
    full = empty_parts(engine)["transformer"]
    config = json.loads((small / "transformer/config.json").read_text())
    config |= {
        key: full.config[key] for key in ("num_attention_heads", "attention_head_dim", "axes_dims_rope")
    }
    config |= {"num_single_layers": 1} if "num_single_layers" in config else {}
    with torch.device("meta"):
        wide = type(full).from_config(config)
    wide.save_config(folder / "transformer")
    write_weights(published_shapes(wide), folder / "transformer", "diffusion_pytorch_model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("manifest")
    random = actions.add_parser("random")
    random.add_argument("engine", choices=models.ENGINES)
    random.add_argument("output", type=Path)
    random.add_argument("--share", type=float, default=1, help="of the transformer's blocks")
    wide = actions.add_parser("wide")
    wide.add_argument("engine", choices=models.ENGINES)
    for name in ("small", "output"):
        wide.add_argument(name, type=Path)
    arguments = parser.parse_args()
    if arguments.action == "manifest":
        print(json.dumps(manifest(), separators=(",", ":")))
    elif arguments.action == "wide":
        write_wide(arguments.engine, arguments.small, arguments.output)
    else:
        write_random(arguments.engine, arguments.output, arguments.share)


if __name__ == "__main__":
    main()
