"""The baselines of the encoding benchmark. Each gets length-sorted batches, and is timed from words to states.

It needs torch, transformers, onnx, onnxruntime and ctranslate2.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import ctranslate2
import onnxruntime
import torch
from onnxruntime import quantization
from onnxruntime.transformers import optimizer
from transformers import AutoModel, AutoTokenizer

BATCH_TOKENS = 150
INPUT_NAMES = ["input_ids", "attention_mask"]

parser = argparse.ArgumentParser()
parser.add_argument("--model")
parser.add_argument("--windows", type=Path, help="a JSON list of lists of words")
parser.add_argument("--threads", type=int)
parser.add_argument("--int8", action="store_true")
arguments = parser.parse_args()
tokenizer = AutoTokenizer.from_pretrained(arguments.model)
converted = Path(tempfile.gettempdir()) / "tagscope-baselines" / arguments.model.replace("/", "--")
converted.mkdir(parents=True, exist_ok=True)


class LastStates(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = AutoModel.from_pretrained(arguments.model, attn_implementation="eager")

    def forward(self, *inputs):
        return self.encoder(*inputs)[0]


def onnx_runtime():
    fp32, int8 = str(converted / "fp32.onnx"), str(converted / "int8.onnx")
    if not Path(int8).exists():
        example = tokenizer(["two words", "one"], padding=True, return_tensors="pt")
        axes = dict.fromkeys(INPUT_NAMES, [0, 1])
        inputs = tuple(example[name] for name in INPUT_NAMES)
        torch.onnx.export(
            LastStates().eval(),
            inputs,
            fp32,
            input_names=INPUT_NAMES,
            dynamic_axes=axes,
            dynamo=False,
            opset_version=17,
        )
        optimizer.optimize_model(fp32, "bert", opt_level=0).save_model_to_file(fp32)
        quantization.quantize_dynamic(fp32, int8, extra_options={"DefaultTensorType": 1})
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = arguments.threads
    session = onnxruntime.InferenceSession(int8 if arguments.int8 else fp32, options)

    def encode(batch):
        pieces = tokenizer(batch, is_split_into_words=True, padding=True, truncation=True, return_tensors="np")
        session.run(None, {name: pieces[name] for name in INPUT_NAMES})

    return encode


def ctranslate():
    folder = converted / "ctranslate2"
    if not (folder / "model.bin").exists():
        ctranslate2.converters.TransformersConverter(arguments.model).convert(str(folder), force=True)
    precision = "int8" if arguments.int8 else "float32"
    encoder = ctranslate2.Encoder(str(folder), compute_type=precision, intra_threads=arguments.threads)
    return lambda batch: encoder.forward_batch(tokenizer(batch, is_split_into_words=True, truncation=True).input_ids)


def tokens_per_second(encode):
    windows = sorted(json.loads(arguments.windows.read_text()), key=len)
    tokens = sum(map(len, windows))
    size = max(1, round(BATCH_TOKENS * len(windows) / tokens))
    encode(windows[:2])
    start = time.perf_counter()
    for first in range(0, len(windows), size):
        encode(windows[first : first + size])
    return tokens / (time.perf_counter() - start)


print(json.dumps({"ONNX Runtime": tokens_per_second(onnx_runtime()), "CTranslate2": tokens_per_second(ctranslate())}))
