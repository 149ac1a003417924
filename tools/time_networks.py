#!/usr/bin/env python3
"""Times SAM's encoder and DPT beside transformers in fp32, and `move --point` beside a script that only runs
the two. Each side runs in turn, several times, and its best time counts. Needs torch, torchvision, pillow and
transformers.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
import transformers
from huggingface_hub import snapshot_download
from make_references import DPT, SAM
from PIL import Image

PROGRAMS = Path(__file__).parents[1] / "build/bin"


def folder_of(model: tuple[str, str]) -> str:
    return snapshot_download(model[0], revision=model[1], allow_patterns=["*.json", "model.safetensors"])


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_peer(photo: Path, point: str) -> None:
    picture = Image.open(photo).convert("RGB")
    click = [[[[float(part) for part in point.split(",")]]]]
    inputs = transformers.Sam2Processor.from_pretrained(folder_of(SAM))(
        picture, input_points=click, input_labels=[[[1]]], return_tensors="pt"
    )
    transformers.Sam2Model.from_pretrained(folder_of(SAM))(**inputs)
    inputs = transformers.DPTImageProcessor.from_pretrained(folder_of(DPT))(picture, return_tensors="pt")
    transformers.DPTForDepthEstimation.from_pretrained(folder_of(DPT))(**inputs)


def time_networks(rounds: int) -> None:
    sam = transformers.Sam2Model.from_pretrained(folder_of(SAM)).eval()
    dpt = transformers.DPTForDepthEstimation.from_pretrained(folder_of(DPT)).eval()
    peers: dict[str, Callable[[], object]] = {
        "sam": lambda: sam.get_image_embeddings(torch.randn(1, 3, 1024, 1024)),
        "dpt": lambda: dpt(torch.randn(1, 3, 384, 384)),
    }
    command = [str(PROGRAMS / "network_benchmark"), folder_of(SAM), folder_of(DPT)]
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))
        theirs += [{name: seconds_of(peer) for name, peer in peers.items()} for _ in range(3)]
    for name in peers:
        report(name, min(one[name] for one in ours), min(one[name] for one in theirs))


def time_move(photo: Path, point: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        move = [str(PROGRAMS / "restage"), "move", str(photo), "--point", point, "--by", "-200,20"]
        move += ["--engine", "draft", "-o", f"{folder}/moved.jpg"]
        script = [sys.executable, __file__, "--peer", str(photo), point]

        def timed(command: list[str]) -> float:
            return seconds_of(lambda: subprocess.run(command, check=True, capture_output=True))

        ours, theirs = zip(*((timed(move), timed(script)) for _ in range(rounds)), strict=True)
    report("move --point", min(ours), min(theirs))


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name}: {ours:.2f} s, the peer {theirs:.2f} s, ratio {theirs / ours:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, nargs="?", help="to time `move` on, in place of the networks")
    parser.add_argument("point", nargs="?", help="X,Y of an object in it")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--peer", action="store_true", help="be the script that `move` is set beside")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    if arguments.peer:
        run_peer(arguments.photo, arguments.point)
    elif arguments.photo:
        time_move(arguments.photo, arguments.point, arguments.rounds)
    else:
        time_networks(arguments.rounds)


if __name__ == "__main__":
    main()
