"""transcribe.cpp on the same checkpoint, as Q8_0: the fastest other engine for this model."""

import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoint's bfloat16)
import numpy as np
import transcribe_cpp
from safetensors import safe_open

from granited import paths
from granited.model.architecture import HOP
from granited.model.checkpoint import find_checkpoint
from granited.model.frontend import mel_filters
from granited.model.settings import ModelSettings

# From the checkpoint's tensor names to the peer's, applied in order.
PEER_NAMES = (
    ("encoder.out_mid.", "enc.ctc_bypass."),
    ("encoder.out.", "enc.ctc_proj."),
    ("encoder.input_linear.", "enc.input_linear."),
    ("encoder.layers.", "enc.blocks."),
    ("self_attn.q_proj", "attn.q"),
    ("self_attn.k_proj", "attn.kv"),
    ("self_attn.o_proj", "attn.out"),
    ("self_attn.", "attn."),
    ("norm_self_att", "norm_attn"),
    ("feed_forward", "ff"),
    ("conv.depthwise_conv", "conv.depthwise"),
    ("conv.pointwise_lin", "conv.pointwise"),
    ("conv.norm.", "conv.bn."),
)
PEER_SIZES = {
    "n_layers": "num_hidden_layers",
    "hidden": "hidden_size",
    "n_heads": "num_attention_heads",
    "intermediate": "intermediate_size",
    "output_dim": "vocab_size",
    "conv_expansion": "conv_expansion_factor",
    "max_pos_emb": "max_position_embeddings",
}
SAME_NAMED = "head_dim conv_kernel_size context_size hidden_act attention_bias subsample_layers"


def describe(checkpoint):
    sizes = json.loads((checkpoint / "config.json").read_text())["encoder_config"]
    ids = json.loads((checkpoint / "tokenizer.json").read_text())["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    first_byte, kind = ids["<0x00>"], gguf.TokenType
    kinds = [kind.CONTROL] * first_byte + [kind.BYTE] * 256
    kinds += [kind.NORMAL] * (len(tokens) - len(kinds))
    encoder = {theirs: sizes[ours] for theirs, ours in PEER_SIZES.items()}
    encoder |= {name: sizes[name] for name in SAME_NAMED.split()}
    encoder |= dict(input_dim=4 * sizes["num_mel_bins"], self_cond_layer=encoder["n_layers"] // 2)
    frontend = dict(type="mel", mel_norm="htk", num_mels=sizes["num_mel_bins"], sample_rate=16000)
    frontend |= dict(n_fft=512, win_length=400, hop_length=HOP, window="hann_periodic")
    frontend |= dict(pad_mode="reflect", dither=0.0, normalize="per_utterance")
    frontend |= dict(logmel_floor_db=8.0, deltas=True, delta_win_length=3, stack_factor=2)
    tokenizer = dict(model="bpe", tokens=tokens, token_type=list(map(int, kinds)))
    tokenizer |= dict(blank_token_id=0, padding_token_id=0, unknown_token_id=0)
    groups = {
        "general": {"languages": ["en"]},
        "stt": {"variant": Path(ModelSettings().id).name},
        "stt.granite5_ctc": {"blank_id": 0, "tie_word_embeddings": True},
        "stt.granite5_ctc.encoder": encoder,
        "stt.frontend": frontend,
        "tokenizer.ggml": tokenizer,
    }
    return {f"{group}.{k}": v for group, values in groups.items() for k, v in values.items()}


def convert(checkpoint, file):
    writer = gguf.GGUFWriter(file, "granite_speech5_ctc")
    for key, value in describe(checkpoint).items():
        kind = gguf.GGUFValueType
        writer.add_key_value(
            key, value, kind.UINT32 if type(value) is int else kind.get_type(value)
        )
    writer.add_tensor("frontend.mel_filterbank", mel_filters(80).T.copy())
    writer.add_tensor("frontend.window", np.hanning(401)[:400].astype(np.float32))
    with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
        for name in tensors.keys():  # noqa: SIM118
            if name.endswith(("v_proj.weight", "num_batches_tracked")):
                continue
            parts = dict.fromkeys([name, name.replace("k_proj", "v_proj")])
            values = np.concatenate([tensors.get_tensor(part) for part in parts]).astype(np.float32)
            for ours, theirs in PEER_NAMES:
                name = name.replace(ours, theirs)
            kind = gguf.GGMLQuantizationType["Q8_0" if values.ndim == 2 else "F32"]
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def load_peer(threads=2):
    """A function from samples to text."""
    file = paths.cache_dir() / "benchmarks/peer-q8_0.gguf"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        convert(find_checkpoint(ModelSettings(), print), file.with_suffix(".part"))
        file.with_suffix(".part").rename(file)
    session = transcribe_cpp.Model(str(file), backend="cpu").session(n_threads=threads)
    return lambda samples: session.run(samples).text
