import json
import os
from contextlib import contextmanager

import numpy as np
import pytest

from foreword.errors import ForewordError
from foreword.neural.installation import get_model_directory, require_libraries
from trained_models import run_cli, run_cli_ok

TINY_CONFIG = {
    "model_type": "llama",
    "hidden_act": "silu",
    "tie_word_embeddings": True,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "num_hidden_layers": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 100_000,
}


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@contextmanager
def set_cache_directory(directory):
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(variable, str(directory))
        yield get_model_directory()


@pytest.fixture(scope="session")
def libraries():
    try:
        require_libraries()
    except ForewordError as error:
        skip_unless_ci(str(error))


@pytest.fixture
def cache(data_home, tmp_path_factory):
    """The model directory's path in an empty cache."""
    with set_cache_directory(tmp_path_factory.mktemp("cache")) as directory:
        yield directory


@pytest.fixture
def checkpoint(libraries, tmp_path):
    """A directory in the published format, with two layers of random weights and one token per byte."""
    from safetensors.numpy import save_file

    shapes = {"embed_tokens": (256, 64), "norm": (64,)}
    for layer in ("layers.0", "layers.1"):
        shapes |= {f"{layer}.{position}_layernorm": (64,) for position in ("input", "post_attention")}
        shapes |= {f"{layer}.self_attn.{part}_proj": (32 if part in "kv" else 64, 64) for part in "qkvo"}
        shapes |= {f"{layer}.mlp.{part}_proj": (96, 64) for part in ("gate", "up")}
        shapes[f"{layer}.mlp.down_proj"] = (64, 96)
    generator = np.random.default_rng(0)
    weights = {
        f"model.{name}.weight": generator.normal(len(shape) == 1, 0.15, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    alphabet = map(chr, [*printable, *range(256, 512 - len(printable))])
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    model = {"type": "BPE", "vocab": {letter: token for token, letter in enumerate(alphabet)}, "merges": []}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": model,
    }

    directory = tmp_path / "published"
    directory.mkdir()
    save_file(weights, directory / "model.safetensors")
    (directory / "config.json").write_text(json.dumps(TINY_CONFIG))
    (directory / "tokenizer.json").write_text(json.dumps(tokenizer))
    return directory


@pytest.fixture
def tiny_model(checkpoint, cache):
    run_cli_ok("download", checkpoint)
    return cache


@pytest.fixture(scope="session")
def real_cache(libraries, tmp_path_factory):
    home = tmp_path_factory.mktemp("real-cache")
    with set_cache_directory(home):
        result = run_cli("download")
    if "Cannot download" in result.output:
        skip_unless_ci(result.output)
    assert result.exit_code == 0, result.output
    return home


@pytest.fixture
def real_model(data_home, real_cache):
    with set_cache_directory(real_cache) as directory:
        yield directory
