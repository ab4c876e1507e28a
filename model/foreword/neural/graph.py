"""Converts a Llama checkpoint to an ONNX graph with 8-bit weights, without torch.

The graph's inputs are the new `tokens`, the total `length` including them, and `wanted`, a list of indexes into
`tokens`. It outputs the `probabilities` of the token after each of those indexes. The remaining inputs are the
key-value caches, which it extends. These names are stored in prepared models.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open

from foreword.errors import ForewordError
from foreword.neural.manifest import CHECKPOINT, CONFIG, GRAPH, WEIGHTS
from foreword.neural.runtime import CACHE_OUTPUT_SUFFIX, MAX_CONTEXT_TOKENS, Floats

_QUANTIZATION_BLOCK_SIZE = 32  # weights that share a scale
_INT8_ARITHMETIC = 4
_PAGE_SIZE = 4096
_MICROSOFT_DOMAIN = "com.microsoft"
_REQUIRED_CONFIG = {"model_type": "llama", "hidden_act": "silu", "tie_word_embeddings": True}
_UNSUPPORTED_CONFIG_KEYS = ("rope_scaling", "rope_interleaved", "attention_bias", "mlp_bias")


def write_graph(source_directory: Path, output_directory: Path, on_layer: Callable[[int, int], None]) -> None:
    """Write the graph and its weights. `on_layer(completed_count, layer_count)` is called after each layer."""
    config = json.loads((source_directory / CONFIG).read_bytes())
    unsupported_keys = [key for key, value in _REQUIRED_CONFIG.items() if config.get(key) != value]
    if unsupported_keys := unsupported_keys + [key for key in _UNSUPPORTED_CONFIG_KEYS if config.get(key)]:
        raise ForewordError(f"its {CONFIG} differs in {', '.join(unsupported_keys)}.")
    with (
        safe_open(source_directory / CHECKPOINT, "numpy") as checkpoint,
        (output_directory / WEIGHTS).open("wb") as weights_file,
    ):
        builder = _GraphBuilder(
            config, lambda name: checkpoint.get_tensor(f"model.{name}.weight").astype(np.float32), weights_file
        )
        (output_directory / GRAPH).write_bytes(builder.build_model(on_layer))


def quantize_matrix(matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Return each row as blocks of bytes with a zero point of 128, and the scale of each block."""
    blocks = matrix.reshape(len(matrix), -1, _QUANTIZATION_BLOCK_SIZE)
    scales = np.maximum(np.abs(blocks).max(axis=2) / 127, 1e-20)
    return (np.rint(blocks / scales[:, :, None]) + 128).astype(np.uint8), scales


class _GraphBuilder:
    def __init__(self, config: dict[str, Any], read_tensor: Callable[[str], Floats], weights_file: BinaryIO) -> None:
        self._config, self._read_tensor, self._weights_file = config, read_tensor, weights_file
        self._head_size = config["hidden_size"] // config["num_attention_heads"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def build_model(self, on_layer: Callable[[int, int], None]) -> bytes:
        tokens = self._add_input("tokens", TensorProto.INT64, [1, "new"])
        length = self._add_input("length", TensorProto.INT32, [1])
        output_indexes = self._add_input("wanted", TensorProto.INT64, ["wanted"])
        positions = [
            self._add_node("Sub", length, self._add_constant(np.ones(1, np.int32))),
            length,
            *self._add_rotary_tables(),
        ]

        embeddings = self._read_tensor("embed_tokens")
        state = self._add_embedding(embeddings, tokens)
        layer_count = self._config["num_hidden_layers"]
        for layer_index in range(layer_count):
            state = self._add_node("Add", state, self._add_attention(f"layers.{layer_index}", state, positions))
            state = self._add_node("Add", state, self._add_feed_forward(f"layers.{layer_index}", state))
            on_layer(layer_index + 1, layer_count)
        output_state = self._add_node("Gather", state, output_indexes, axis=1)
        logits = self._add_matmul(self._add_rms_norm("norm", output_state), embeddings)
        self._nodes.append(helper.make_node("Softmax", [logits], ["probabilities"]))
        output = helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [1, "wanted", len(embeddings)])

        graph = helper.make_graph(self._nodes, "llama", self._inputs, [output, *self._outputs], self._constants)
        operators = [helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=10).SerializeToString())

    def _add_attention(self, layer: str, state: str, positions: list[str]) -> str:
        head_count, key_value_head_count = self._config["num_attention_heads"], self._config["num_key_value_heads"]
        projections = np.concatenate([self._read_tensor(f"{layer}.self_attn.{part}_proj") for part in "qkv"])
        packed = self._add_matmul(self._add_rms_norm(f"{layer}.input_layernorm", state), projections)
        shape = [1, key_value_head_count, MAX_CONTEXT_TOKENS, self._head_size]
        caches = [self._add_input(f"{layer}.{part}", TensorProto.FLOAT, shape) for part in ("keys", "values")]
        extended = [cache + CACHE_OUTPUT_SUFFIX for cache in caches]
        self._outputs += [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in extended]
        attended = self._add_node(
            "GroupQueryAttention",
            *(packed, "", "", *caches, *positions),
            extra_outputs=extended,
            domain=_MICROSOFT_DOMAIN,
            num_heads=head_count,
            kv_num_heads=key_value_head_count,
            do_rotary=1,
        )
        return self._add_matmul(attended, self._read_tensor(f"{layer}.self_attn.o_proj"))

    def _add_feed_forward(self, layer: str, state: str) -> str:
        normed = self._add_rms_norm(f"{layer}.post_attention_layernorm", state)
        gate, up = (self._add_matmul(normed, self._read_tensor(f"{layer}.mlp.{part}_proj")) for part in ("gate", "up"))
        gated = self._add_node("Mul", self._add_node("Mul", gate, self._add_node("Sigmoid", gate)), up)
        return self._add_matmul(gated, self._read_tensor(f"{layer}.mlp.down_proj"))

    def _add_rotary_tables(self) -> list[str]:
        frequencies = float(self._config["rope_theta"]) ** (-np.arange(0, self._head_size, 2) / self._head_size)
        angles = np.outer(np.arange(MAX_CONTEXT_TOKENS), frequencies)
        return [self._add_weight(function(angles).astype(np.float32)) for function in (np.cos, np.sin)]

    def _add_rms_norm(self, name: str, state: str) -> str:
        gains = self._add_constant(self._read_tensor(name))
        return self._add_node("SimplifiedLayerNormalization", state, gains, epsilon=self._config["rms_norm_eps"])

    def _add_embedding(self, matrix: Floats, indexes: str) -> str:
        blocks, scales = quantize_matrix(matrix)
        inputs = self._add_weight(blocks.reshape(matrix.shape)), indexes, self._add_weight(scales)
        return self._add_node(
            "GatherBlockQuantized", *inputs, domain=_MICROSOFT_DOMAIN, bits=8, block_size=_QUANTIZATION_BLOCK_SIZE
        )

    def _add_matmul(self, state: str, matrix: Floats) -> str:
        blocks, scales = quantize_matrix(matrix)
        return self._add_node(
            "MatMulNBits",
            *(state, self._add_weight(blocks), self._add_weight(scales)),
            domain=_MICROSOFT_DOMAIN,
            N=matrix.shape[0],
            K=matrix.shape[1],
            bits=8,
            block_size=_QUANTIZATION_BLOCK_SIZE,
            accuracy_level=_INT8_ARITHMETIC,
        )

    def _add_node(self, operator: str, *inputs: str, extra_outputs: list[str] | None = None, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output, *(extra_outputs or ())], **attributes))
        return output

    def _add_input(self, name: str, data_type: int, shape: list[Any]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, data_type, shape))
        return name

    def _add_constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def _add_weight(self, array: NDArray[Any]) -> str:
        """Add a constant in the external weights file, which onnxruntime memory-maps instead of copying."""
        data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=f"weight_{len(self._constants)}",
            data_type=data_type,
            dims=array.shape,
            data_location=TensorProto.EXTERNAL,
        )
        self._weights_file.write(bytes(-self._weights_file.tell() % _PAGE_SIZE))
        for key, value in {"location": WEIGHTS, "offset": self._weights_file.tell(), "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights_file.write(array.tobytes())
        self._constants.append(tensor)
        return tensor.name
