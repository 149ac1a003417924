"""The three pipelines in diffusers, at their published sizes or at small ones, with random weights."""

import json
from collections.abc import Callable
from typing import Any

import diffusers as df
import tokenizers as tk
import torch
import transformers as tf

Makers = dict[str, Callable[[], Any]]
ENGINES = ("qwen", "kontext", "klein")
PIPELINES = {
    "qwen": "QwenImageEditPlusPipeline",
    "kontext": "FluxKontextPipeline",
    "klein": "Flux2KleinPipeline",
}
KL_BLOCKS = {"down_block_types": ["DownEncoderBlock2D"] * 4, "up_block_types": ["UpDecoderBlock2D"] * 4}
QWEN_SPECIALS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>"]
QWEN_SPECIALS += ["<|image_pad|>", "<|video_pad|>", "<think>", "</think>"]
CHAT = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n{{ '<think>\\n\\n</think>\\n\\n' }}"
)
CORPUS = [
    "Move the cup to the left, behind the bottle. It's 12 o'clock; they'll generate a new image.",
    "Describe the key features of the input image, then explain the user's instruction.\n\nassistant",
    "Déplacer la théière près du café. 把杯子移到左边。 system user Picture 🙂🙂",
]

# The widths of a small pipeline: of a head, of a text encoder's head, and of the VAE.
SMALL = {"small": (16, 8, 4), "other": (24, 12, 8)}


def trained_pairs(suffix: str) -> tuple[dict[str, int], list[tuple[str, ...]]]:
    """A byte-level vocabulary of a few hundred tokens, and its merges."""
    tokenizer = tk.Tokenizer(tk.models.BPE(end_of_word_suffix=suffix))
    tokenizer.pre_tokenizer = tk.pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = sorted(tk.pre_tokenizers.ByteLevel.alphabet())
    trainer = tk.trainers.BpeTrainer(vocab_size=400, initial_alphabet=alphabet, end_of_word_suffix=suffix)
    words = [word for line in CORPUS for word in line.lower().split()]
    tokenizer.train_from_iterator(words if suffix else CORPUS, trainer)
    model = json.loads(tokenizer.to_str())["model"]
    pieces = sorted({*model["vocab"], *(letter + suffix for letter in alphabet)})
    return {piece: i for i, piece in enumerate(pieces)}, [tuple(pair) for pair in model["merges"]]


def qwen_tokenizer() -> Any:
    vocab, merges = trained_pairs("")
    vocab |= {token: len(vocab) + i for i, token in enumerate(QWEN_SPECIALS)}
    return tf.Qwen2Tokenizer(vocab, merges, extra_special_tokens=QWEN_SPECIALS[1:], chat_template=CHAT)


def clip_tokenizer() -> Any:
    vocab, merges = trained_pairs("</w>")
    vocab |= {"<|startoftext|>": len(vocab), "<|endoftext|>": len(vocab) + 1}
    return tf.CLIPTokenizer(vocab, merges, model_max_length=77)


def t5_tokenizer() -> Any:
    text = "▁" + "▁".join(" ".join(CORPUS[:2]).split())
    pieces = sorted(
        {text[i : i + n] for n in (1, 2, 3) for i in range(len(text)) if "▁" not in text[i + 1 : i + n]}
    )
    scores = [(piece, -4 - 1 / text.count(piece) - i / 997) for i, piece in enumerate(pieces)]
    return tf.T5Tokenizer([("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *scores], extra_ids=0)


def decoder_config(
    width: int, hidden: int, layers: int, heads: int, shared: int, vocab: int
) -> dict[str, Any]:
    return {
        "hidden_size": width,
        "intermediate_size": hidden,
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "num_key_value_heads": shared,
        "vocab_size": vocab,
        "rms_norm_eps": 1e-6,
        "bos_token_id": None,
        "eos_token_id": None,
    }


def qwen(size: str) -> Makers:
    tokenizer = qwen_tokenizer()
    text = decoder_config(3584, 18944, 28, 28, 4, 152064)
    vision: dict[str, Any] = {"hidden_size": 1280, "intermediate_size": 3420}
    sections, transformer, vae = [16, 24, 24], dict[str, Any](), dict[str, Any]()
    if size in SMALL:
        head, text_head, vae_width = SMALL[size]
        text = decoder_config(4 * text_head, 40, 2, 4, 2, len(tokenizer))
        vision = {"hidden_size": 2 * text_head, "intermediate_size": 20, "depth": 3, "num_heads": 2}
        vision |= {"fullatt_block_indexes": [1]}
        sections = [text_head // 2 - 3, 2, 1]
        transformer = {"num_layers": 2, "num_attention_heads": 2, "attention_head_dim": head}
        transformer |= {"axes_dims_rope": [head - 12, 6, 6]}
        vae = {"base_dim": vae_width, "dim_mult": [1, 2, 2, 2], "num_res_blocks": vae_width // 4}
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": sections}
    marks = {
        "image_token_id": "image_pad",
        "video_token_id": "video_pad",
        "vision_start_token_id": "vision_start",
    }
    config = tf.Qwen2_5_VLConfig(
        text_config=text,
        vision_config=vision | {"out_hidden_size": text["hidden_size"]},
        **{key: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for key, name in marks.items()},
    )
    return {
        "transformer": lambda: df.QwenImageTransformer2DModel(
            joint_attention_dim=text["hidden_size"], zero_cond_t=True, **transformer
        ),
        "vae": lambda: df.AutoencoderKLQwenImage(**vae),
        "text_encoder": lambda: tf.Qwen2_5_VLForConditionalGeneration(config),
        "tokenizer": lambda: tokenizer,
        "processor": lambda: tf.Qwen2VLProcessor(
            tf.Qwen2VLImageProcessor(), tokenizer, tf.Qwen2VLVideoProcessor()
        ),
        "scheduler": lambda: df.FlowMatchEulerDiscreteScheduler(
            use_dynamic_shifting=True, max_image_seq_len=8192, max_shift=0.9, shift_terminal=0.02
        ),
    }


def kl_config(size: str) -> dict[str, Any]:
    if size not in SMALL:
        return KL_BLOCKS | {"block_out_channels": [128, 256, 512, 512], "layers_per_block": 2}
    width = SMALL[size][2]
    widths = [width, 2 * width, 2 * width, 2 * width]
    return KL_BLOCKS | {"block_out_channels": widths, "layers_per_block": width // 4, "norm_num_groups": 2}


def kontext(size: str) -> Makers:
    clip_words, t5_words = clip_tokenizer(), t5_tokenizer()
    clip = {"hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12}
    t5 = {"d_model": 4096, "d_ff": 10240, "d_kv": 64, "num_heads": 64, "num_layers": 24}
    transformer: dict[str, Any] = {}
    if size in SMALL:
        head, text_head, _ = SMALL[size]
        clip = {"hidden_size": 2 * text_head, "intermediate_size": 24, "num_attention_heads": 2}
        clip |= {"num_hidden_layers": 2, "vocab_size": len(clip_words)}
        t5 = {"d_model": 20, "d_ff": 32, "d_kv": text_head, "num_heads": 3, "num_layers": 2}
        t5 |= {"vocab_size": len(t5_words)}
        transformer = {"num_layers": 1, "num_single_layers": 2, "num_attention_heads": 2}
        transformer |= {"attention_head_dim": head, "axes_dims_rope": [head - 12, 6, 6]}
    end = clip_words.eos_token_id if size == "other" else 2
    return {
        "transformer": lambda: df.FluxTransformer2DModel(
            joint_attention_dim=t5["d_model"],
            pooled_projection_dim=clip["hidden_size"],
            guidance_embeds=True,
            **transformer,
        ),
        "vae": lambda: df.AutoencoderKL(
            latent_channels=16,
            scaling_factor=0.3611,
            shift_factor=0.1159,
            use_quant_conv=False,
            use_post_quant_conv=False,
            **kl_config(size),
        ),
        "text_encoder": lambda: tf.CLIPTextModel(tf.CLIPTextConfig(bos_token_id=0, eos_token_id=end, **clip)),
        "text_encoder_2": lambda: tf.T5EncoderModel(tf.T5Config(feed_forward_proj="gated-gelu", **t5)),
        "tokenizer": lambda: clip_words,
        "tokenizer_2": lambda: t5_words,
        "scheduler": lambda: df.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True, shift=3.0),
    }


def klein(size: str) -> Makers:
    tokenizer = qwen_tokenizer()
    text = decoder_config(2560, 9728, 36, 32, 8, 151936) | {"head_dim": 128}
    transformer: dict[str, Any] = {"num_layers": 5, "num_single_layers": 20, "num_attention_heads": 24}
    if size in SMALL:
        head, text_head, _ = SMALL[size]
        text = decoder_config(12, 16, 28 if size == "small" else 27, 2, 1, len(tokenizer)) | {
            "head_dim": text_head
        }
        transformer = {"num_layers": 1, "num_single_layers": 2, "num_attention_heads": 2}
        transformer |= {"attention_head_dim": head, "axes_dims_rope": [head // 4] * 4}
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 1e6}
    return {
        "transformer": lambda: df.Flux2Transformer2DModel(
            joint_attention_dim=3 * text["hidden_size"], guidance_embeds=False, **transformer
        ),
        "vae": lambda: df.AutoencoderKLFlux2(**kl_config(size)),
        "text_encoder": lambda: tf.Qwen3ForCausalLM(tf.Qwen3Config(tie_word_embeddings=True, **text)),
        "tokenizer": lambda: tokenizer,
        "scheduler": lambda: df.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True, shift=3.0),
    }


def makers(engine: str, size: str) -> Makers:
    return {"qwen": qwen, "kontext": kontext, "klein": klein}[engine](size)


def random_like(name: str, shape: torch.Size, device: str = "cpu") -> torch.Tensor:
    """Keeps activations near unit size. Gains and biases are random too, so that none can be skipped."""
    noise = torch.randn(shape, device=device)
    if name.endswith(("bias", "running_mean")):
        return noise * 0.1
    if len(shape) < 2 or name.endswith("gamma"):
        return (noise * 0.2).exp()
    return noise.mul_(shape[1:].numel() ** -0.5)


def pipeline_of(engine: str, parts: dict[str, Any]) -> Any:
    extra = {"is_distilled": True} if engine == "klein" else {}
    return getattr(df, PIPELINES[engine])(**parts, **extra)
