"""A checkpoint of the real architecture, but small, with seeded random weights."""

import json

import numpy as np

SMALL_SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
    "head_dim": 32,
    "context_size": 128,
    "conv_kernel_size": 7,
    "conv_expansion_factor": 2,
    "max_position_embeddings": 512,
    "num_mel_bins": 80,
    "subsample_layers": [0, 1],
    "vocab_size": 2048,
}


def write_random_checkpoint(folder, sizes):
    from safetensors.numpy import save_file

    random, tensors = np.random.default_rng(0), {}

    def draw(name, *shape, spread, mean=0):
        values = random.standard_normal(shape, np.float32) * spread + mean
        tensors[f"encoder.{name}"] = values.astype(np.float32)

    def linear(name, outputs, inputs, bias=True):
        draw(f"{name}.weight", outputs, inputs, spread=inputs**-0.5)
        if bias:
            draw(f"{name}.bias", outputs, spread=0.2)

    def norm(name, size):
        draw(f"{name}.weight", size, spread=0.2, mean=1)
        draw(f"{name}.bias", size, spread=0.2)

    width, inner, tokens = sizes["hidden_size"], sizes["intermediate_size"], sizes["vocab_size"]
    channels, positions = width * sizes["conv_expansion_factor"], sizes["max_position_embeddings"]
    linear("input_linear", width, 4 * sizes["num_mel_bins"])
    linear("out", tokens, width)
    linear("out_mid", width, tokens)
    for block in (f"layers.{layer}" for layer in range(sizes["num_hidden_layers"])):
        for name in "feed_forward1", "self_att", "conv", "feed_forward2", "out":
            norm(f"{block}.norm_{name}", width)
        for which in 1, 2:
            linear(f"{block}.feed_forward{which}.linear1", inner, width)
            linear(f"{block}.feed_forward{which}.linear2", width, inner)
        for part in "qkvo":
            linear(f"{block}.self_attn.{part}_proj", width, width, bias=part == "o")
        draw(
            f"{block}.self_attn.rel_pos_emb.weight", 2 * positions + 1, sizes["head_dim"], spread=1
        )
        linear(f"{block}.conv.pointwise_lin1", 2 * channels, width)
        draw(f"{block}.conv.depthwise_conv.weight", channels, 1, 7, spread=0.4)
        norm(f"{block}.conv.norm", channels)
        draw(f"{block}.conv.norm.running_mean", channels, spread=0.2)
        draw(f"{block}.conv.norm.running_var", channels, spread=0.1, mean=1)
        linear(f"{block}.conv.pointwise_lin2", width, channels)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"encoder_config": sizes}))
    return folder
