"""Makes an int8 ONNX cross-encoder from safetensors weights, for machines that can't fetch a ready one."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
INPUTS = ("input_ids", "token_type_ids", "attention_mask")


class Bert:
    """BERT, with or without a scoring head, written straight into ONNX Runtime's fused operators, with no PyTorch."""

    def __init__(self, weights: dict[str, np.ndarray], config: dict) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def graph(self) -> onnx.ModelProto:
        tables = [
            self.weight(f"bert.embeddings.{kind}_embeddings.weight") for kind in ("word", "position", "token_type")
        ]
        narrow = [self.node("Cast", name, to=TensorProto.INT32) for name in INPUTS]
        given = [*narrow[:2], *tables, *self.norm("bert.embeddings"), narrow[2]]
        epsilon = self.config["layer_norm_eps"]
        self.nodes.append(
            helper.make_node(
                "EmbedLayerNormalization", given, ["states", "lengths"], domain="com.microsoft", epsilon=epsilon
            )
        )
        states = "states"
        for layer in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"bert.encoder.layer.{layer}")
        scores = "classifier.weight" in self.weights
        if scores:
            first = self.node("Gather", states, self.constant(np.array(0)), axis=1)
            states = self.dense(self.node("Tanh", self.dense(first, "bert.pooler.dense")), "classifier")
        self.nodes.append(helper.make_node("Identity", [states], ["output"]))
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in INPUTS]
        output = helper.make_tensor_value_info("output", TensorProto.FLOAT, [None] * (2 if scores else 3))
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(
            helper.make_graph(self.nodes, "bert", inputs, [output], self.constants),
            opset_imports=versions,
            ir_version=8,
        )

    def layer(self, states: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        matrix = self.constant(np.concatenate([self.weights[f"{part}.weight"].T for part in parts], axis=1))
        bias = self.constant(np.concatenate([self.weights[f"{part}.bias"] for part in parts]))
        heads = self.config["num_attention_heads"]
        attended = self.node("Attention", states, matrix, bias, "lengths", domain="com.microsoft", num_heads=heads)
        states = self.residual(states, attended, f"{name}.attention.output")
        widened = self.node("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self.residual(states, widened, f"{name}.output")

    def residual(self, states: str, change: str, name: str) -> str:
        summed = self.node("Add", states, self.dense(change, f"{name}.dense"))
        return self.node("LayerNormalization", summed, *self.norm(name), epsilon=self.config["layer_norm_eps"])

    def dense(self, states: str, name: str) -> str:
        product = self.node("MatMul", states, self.constant(self.weights[f"{name}.weight"].T))
        return self.node("Add", product, self.weight(f"{name}.bias"))

    def norm(self, name: str) -> list[str]:
        return [self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name])

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [f"{name}.out"], name, **attributes))
        return f"{name}.out"


def export_reranker(folder: Path, model: str = MODEL) -> Path:
    """Returns the folder, which COMMONBRAIN_RERANKER_MODEL can name. It exports BERT embedding models too."""
    if not (folder / "tokenizer.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
        weights = load_file(hf_hub_download(model, "model.safetensors"))
        graph = Bert(weights | {f"bert.{name}": weight for name, weight in weights.items()}, config).graph()
        options = {"DefaultTensorType": TensorProto.FLOAT}
        quantize_dynamic(graph, folder / "model.onnx", ["MatMul", "Attention"], extra_options=options)
        for name in ("config.json", "tokenizer_config.json", "tokenizer.json"):
            shutil.copyfile(hf_hub_download(model, name), folder / name)
    return folder
