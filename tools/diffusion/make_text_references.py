#!/usr/bin/env python3
"""Prints what transformers makes of awkward texts: the ids from the tokenizers of the small checkpoints and
of google-t5/t5-small, and samples of that model's features. Needs the packages of make_checkpoints.py.
"""

import argparse
import json
from pathlib import Path

import torch
import transformers as tf

T5 = "google-t5/t5-small"
STRIDE = 37
TEXTS = [
    "",
    " ",
    "Move the cup to the left, behind the bottle.",
    "  IT'S   12,345.6 o'clock;\tthey'LL  \r\n\n see…  ",
    "Déplacer la théière; De\u0301placer la the\u0301ie\u0300re. Straße İstanbul ΟΔΟΣ",
    "把杯子移到左边。カップを左へ ﾊﾟﾝ 컵을 옮기다",
    "🙂 👩‍👩‍👧 🇳🇴 a🙂b",
    "ﬁne ½ ² Ｆｕｌｌ\u00a0width\u200b\u3000x\x07y",
    "حرك الكوب कप को हिलाओ",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, help="the folder that make_checkpoints.py wrote")
    folder = parser.parse_args().checkpoints
    sources = {name: folder / name for name in ("qwen/processor", "kontext/tokenizer", "kontext/tokenizer_2")}
    tokenizers = {name: tf.AutoTokenizer.from_pretrained(path) for name, path in (sources | {T5: T5}).items()}
    ids = {
        name: tokenizer(TEXTS, add_special_tokens=False).input_ids for name, tokenizer in tokenizers.items()
    }
    long = tokenizers[T5](" ".join(TEXTS), padding="max_length", max_length=200).input_ids
    with torch.no_grad():
        features = tf.T5EncoderModel.from_pretrained(T5)(torch.tensor([long])).last_hidden_state
    samples = [round(value, 6) for value in features.flatten()[::STRIDE].tolist()]
    print(json.dumps({"texts": TEXTS, "ids": ids, "t5": {"ids": long, "stride": STRIDE, "samples": samples}}))


if __name__ == "__main__":
    main()
