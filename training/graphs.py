"""Writes the built-in model's two ONNX graphs. They hold no weights: each tensor names a file beside the graph."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from backstory.providers.builtin import WIDTH
from backstory_local.model import convert

LAYERS, ATTENTION_HEADS = 12, 12
GUESSED_AT_LAYER = 8


class Graph:
    def __init__(self, tensors):
        self._tensors, self._nodes, self._used = tensors, [], {}

    def op(self, kind, *inputs, outputs=1, domain=None, **attributes):
        names = [f"{len(self._nodes)}.{n}" for n in range(outputs)]
        self._nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def fused(self, kind, *inputs, **attributes):
        return self.op(kind, *inputs, domain="com.microsoft", **attributes)

    def weight(self, name):
        array = self._tensors[name]
        tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=name)
        self._used[name] = tensor
        return name

    def constant(self, value):
        self._used[str(value)] = numpy_helper.from_array(np.array(value), str(value))
        return str(value)

    def norm(self, x, name):
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), epsilon=1e-5)

    def linear(self, x, name, *, adapted):
        """Each token's numbers are scaled before they are quantised. Otherwise a few large ones drown the rest."""
        largest = self.op("ReduceMax", self.op("Abs", x), self.constant([-1]))
        weights = self.weight(f"{name}.weight"), self.weight(f"{name}.weight.scales")
        y = self.op("Mul", self.fused("DynamicQuantizeMatMul", self.op("Div", x, largest), *weights), largest)
        return self.op("Add", y, self.trained(self.trained(x, f"{name}.down"), f"{name}.up")) if adapted else y

    def trained(self, x, name):
        return self.op("MatMul", x, self.op("Cast", self.weight(name), to=TensorProto.FLOAT))

    def dense(self, x, name):
        bias = self.op("Cast", self.weight(f"{name}.bias"), to=TensorProto.FLOAT)
        return self.op("Add", self.trained(x, f"{name}.weight"), bias)

    def encoder(self, *, adapted, first_only=False):
        """ModernBERT: the states that each layer reads, and then the final ones.

        With `first_only`, the last layer works out only the first token's state.
        """
        x, states = self.norm("tokens", "embeddings.norm"), []
        for number in range(LAYERS):
            layer, reach = f"layers.{number}", "local" if number % 3 else "global"
            normed = self.norm(x, f"{layer}.attn_norm") if number else x
            states.append(normed)
            qkv = self.linear(normed, f"{layer}.attn.Wqkv", adapted=adapted)
            query, key, value = self.op("Split", qkv, outputs=3, num_outputs=3, axis=2)
            rotation = self.constant([0]), self.weight(f"{reach}.cos"), self.weight(f"{reach}.sin")
            query, key = (self.fused("RotaryEmbedding", part, *rotation) for part in (query, key))
            bias = ["", "", "too_far"] if reach == "local" else []
            attended = self.fused("MultiHeadAttention", query, key, value, *bias, num_heads=ATTENTION_HEADS)
            x = self.op("Add", x, self.linear(attended, f"{layer}.attn.Wo", adapted=adapted))
            if first_only and number == LAYERS - 1:
                x = self.op("Gather", x, self.constant(0), axis=1)
            widened = self.linear(self.norm(x, f"{layer}.mlp_norm"), f"{layer}.mlp.Wi", adapted=adapted)
            gate, value = self.op("Split", widened, outputs=2, num_outputs=2, axis=-1)
            gated = self.op("Mul", self.fused("QuickGelu", gate, alpha=1.0), value)
            x = self.op("Add", x, self.linear(gated, f"{layer}.mlp.Wo", adapted=adapted))
        return [*states, self.norm(x, "final_norm")]

    def vector_and_guess(self):
        states = self.encoder(adapted=False, first_only=True)
        mean = self.op("ReduceMean", states[GUESSED_AT_LAYER], self.constant([1]), keepdims=0)
        guess = self.dense(self.op("Relu", self.dense(mean, "guess.hidden")), "guess.output")
        return self.op("Concat", self.dense(states[-1], "projection"), guess, axis=1)

    def save(self, output, path):
        shapes = {"tokens": [1, "length", WIDTH], "too_far": [1, 1, "length", "length"], output: None}
        *inputs, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shapes[name]) for name in shapes)
        graph = helper.make_graph(self._nodes, path.stem, inputs, [result], self._used.values())
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())


def write(base):
    tensors = dict(convert.tensors(base))
    vectors, labels = Graph(tensors), Graph(tensors)
    vectors.save(vectors.vector_and_guess(), convert.GRAPHS[0])
    labels.save(labels.dense(labels.encoder(adapted=True)[-1], "head"), convert.GRAPHS[1])
