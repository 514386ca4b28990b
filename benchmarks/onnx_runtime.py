"""Our int8, on PyTorch's private operators, beside ONNX Runtime's two public kinds: processor time, and accuracy.

It needs `pip install onnx onnx-ir onnxruntime`. All run LaBSE's layers on one thread, on the same batches. ONNX Runtime
uses the newest instructions that the processor has, whatever the variables that hold PyTorch to AVX2 say.
"""

import time
from functools import partial

import numpy as np
import onnx
import onnxruntime
import torch
from harness import PAIRS, WORDS, WORK, report, rushifteval_store, sampled_usages
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from semshift.plugins.wic.options import RECIPES, TrainingOptions
from transformers import AutoModel, logging

from semshift.domain.arrays import unit_length
from semshift.neural.hardware import batches_by_length
from semshift.neural.networks import Batch
from semshift.neural.transformer import BATCH_SUBWORDS, TransformerEncoder, TransformerOptions

RECIPE = RECIPES["base"]
WINDOW = TrainingOptions().scoring_window


class Layers(torch.nn.Module):
    """Without the embedding table, which is most of the file and none of the work."""

    def __init__(self, model):
        super().__init__()
        self.encoder = model.encoder

    def forward(self, states, padding):
        return self.encoder(states, attention_mask=padding).last_hidden_state


def encoder(precision):
    options = TransformerOptions(layer=RECIPE["layer"], window=WINDOW, device="cpu", precision=precision)
    return TransformerEncoder(RECIPE["encoder"], options, RECIPE["revision"])


def inputs(model, batch):
    return {"states": model.embeddings(batch.pad(batch.ids)), "padding": ~batch.filled[:, None, None] * -1e4}


def export(model, example, path):
    axes = {"states": {0: "windows", 1: "subwords"}, "padding": {0: "windows", 3: "subwords"}}
    arguments = tuple(inputs(model, example).values())
    torch.onnx.export(Layers(model).eval(), arguments, path, input_names=list(axes), dynamic_axes=axes, dynamo=False)


def quantise_by_block(source, target):
    """Inputs too are scaled in blocks of a row, so that no usage affects another."""
    quantiser = MatMulNBitsQuantizer(onnx.load(source), bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    quantiser.process()
    quantiser.model.save_model_to_file(str(target))


def encode_in(session, model, subwords, contexts):
    windows, vectors = subwords.windows(contexts, WINDOW), {}
    for indices in batches_by_length([len(window.ids) for window in windows], BATCH_SUBWORDS["cpu"]):
        batch = Batch([windows[index] for index in indices], torch.device("cpu"))
        [states] = session.run(None, {name: tensor.numpy() for name, tensor in inputs(model, batch).items()})
        pooled = batch.averaging @ batch.pack(torch.from_numpy(states))[batch.targets]
        vectors.update(zip(indices, pooled.numpy(), strict=True))
    return np.array([vectors[index] for index in range(len(windows))])


def measure(name, encode, contexts, exact):
    alone = encode(contexts[:1])
    start = time.process_time()
    vectors = encode(contexts)
    report(f"{name}: usages a second", len(contexts) / (time.process_time() - start))
    cosines = np.vecdot(unit_length(vectors - exact.mean(0)), unit_length(exact - exact.mean(0)))
    report("  1 - the centred cosine with fp32, x 1000", 1000 * float(1 - cosines.mean()))
    report("  the most that other usages move a vector's value", float(np.abs(alone[0] - vectors[0]).max()))


@torch.no_grad()
def main():
    torch.set_num_threads(1)
    logging.set_verbosity_error()  # It would list the layer left out on purpose.
    words = WORDS.read_text(encoding="utf-8").split()[:2]
    contexts = [usage.context for usage in sampled_usages(rushifteval_store("independent", PAIRS[0]), words)]
    exact, ours = encoder("fp32").encode_contexts(contexts), encoder("int8")
    measure(f"ours, {len(contexts)} usages", ours.encode_contexts, contexts, exact)
    model = AutoModel.from_pretrained(ours.files.folder, num_hidden_layers=ours.layer, attn_implementation="eager")
    source, target = WORK / "fp32.onnx", WORK / "int8.onnx"
    export(model, Batch(ours.subwords.windows(contexts[:2], WINDOW), torch.device("cpu")), source)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    for name, quantise in {"dynamic": partial(quantize_dynamic, per_channel=True), "blocks": quantise_by_block}.items():
        start = time.process_time()
        quantise(source, target)
        session = onnxruntime.InferenceSession(target, settings)
        loading = time.process_time() - start
        measure(f"ONNX Runtime, {name}", partial(encode_in, session, model, ours.subwords), contexts, exact)
        report("  quantising and loading", loading, "s")


if __name__ == "__main__":
    main()
