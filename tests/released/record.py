"""Records what a release of Tagscope writes, for released_test.cpp to hold later versions against.

Usage: record.py PROGRAM FOLDER

FOLDER gets generated corpora, a study with runs of every kind, its archive, a saved model of every kind, and a plan.
queries.json has rows of the study's views, and probabilities.json the spans that each model finds in a text that it is
unsure of.
"""

import json
import os
import random
import shlex
import shutil
import signal
import sqlite3
import struct
import subprocess
import sys
import tempfile
from contextlib import closing
from math import prod
from pathlib import Path
from string import ascii_letters

NAMES = {"PER": ["Mira", "Tomas Holt", "Ines"], "LOC": ["Varn", "East Kelby", "Osk"]}
WORDS = ["saw", "left", "near", "the", "met", "and"]
TINY = "--hidden 6 --word-dim 6 --char-dim 3 --char-units 3 --tag-dim 3 --beam 3 --batch-tokens 60 --dropout 0.1"
# Tagscope stores paths whole. Through this link they lead into whichever folder the test runs in.
HERE = "/proc/self/cwd"

MODELS = {
    "bilstm": "",
    "bow": "--context bow --k 2 --chars lstm --decoder fip",
    "graph": "--context graph --k 3 --chars none --decoder shared",
    "mentions": "--context mentions",
    "centred": "--k 3 --window centred --decoder jtd",
    "retrieved": "--k 2 --window retrieved --recipe classic",
    "vectors": f"--vectors {HERE}/vectors.txt --decoder mlp",
    "tener": "--system tener",
    "grn": "--system grn",
    "reliability": "--system reliability",
    "hierarchical": "--system hierarchical --k 2",
    "flair": f"--system flair --language-model {HERE}/language",
    "frozen": f"--encoder {HERE}/bert --k 2 --precision fp32",
    "int8": f"--encoder {HERE}/bert --k 2 --precision int8",
    "roberta": f"--encoder {HERE}/roberta --context mentions --precision fp32",
    "tuned": f"--encoder {HERE}/bert --finetune --decoder mlp --encoder-lr 0.01",
}

PLAN = """corpora = ["towns", "held"]
seeds = [1, 2]

[settings]
hidden = 6
word-dim = 6
char_dim = 3
char-units = 3
tag-dim = 3
beam = 3
lr = 0.03
batch-tokens = 60
dropout = 0.1
epochs = 6

[[systems]]
context = "sentence"

[[systems]]
context = "seq"
k = [2, 3]
corpora = ["towns"]

[corpus.held]
task = "ner"
train = "train.txt"
"""

TAGGER = """while read -r line; do echo '{"spans": [{"start": 0, "end": 3, "label": "PERSON", "score": 0.5}]}'; done
"""

STUDY = [
    "grid study plan.toml",
    f"train study --corpus towns --name gated --decoder jtd --k 2 {TINY} --lr 0.03 --epochs 6",
    f"train study --corpus towns --name control --k 2 --shuffle-context {TINY} --lr 0.03 --epochs 6",
    f"train study --corpus towns --name frozen {MODELS['frozen']} {TINY} --lr 0.03 --epochs 6",
    f"train study --corpus towns --name int8 {MODELS['int8']} {TINY} --lr 0.03 --epochs 6",
    f"model load study {HERE}/classifier --corpus towns --name classifier --k 2",
    "model load study --command 'sh tagger.sh' --corpus towns --name own --k 1,2 --map PERSON=PER",
    "import study --corpus towns --name outside outside-1.txt outside-2.txt",
    "import study --corpus towns --name 'outside k=3' --k 3 outside-1.txt",
    "vote study --corpus towns --system outside --name voted",
    "vote study --corpus towns --system sentence",
    "model apply study --corpus towns --system sentence --seed 2 --to towns --name applied --k 2",
    "explain study --corpus towns --baseline outside --candidate 'seq k=2' --sample 4",
    "corpus add study words --task cws --train words.txt",
    f"train study --corpus words --name segmenter {TINY} --lr 0.03 --epochs 2",
    "corpus add study folded --task ner --train train.txt --folds 3",
    f"train study --corpus folded --name folds {TINY} --lr 0.03 --epochs 4",
    "corpus add study nested --task ner --test nested.txt",
    "import study --corpus nested --name stacked nested.txt",
    "archive save study runs.jsonl",
    "corpus add study edited --task ner --train train.txt --folds 3",
    f"train study --corpus edited --name before {TINY} --lr 0.03 --epochs 2",
    "gold study --corpus edited --set 1:0:2=LOC",
    f"train study --corpus edited --name after {TINY} --lr 0.03 --epochs 2",
]

QUERIES = [
    "SELECT * FROM run_scores ORDER BY corpus, system, seed",
    "SELECT * FROM token_predictions WHERE sentence = 2 AND split = 'test' ORDER BY corpus, system, seed, position",
    "SELECT * FROM token_gates WHERE sentence = 3 ORDER BY corpus, system, seed, split, position",
    "SELECT * FROM span_predictions WHERE sentence = 1 AND split = 'test' ORDER BY corpus, system, seed, start, label",
    "SELECT * FROM errors WHERE sentence <= 2 AND split = 'test' ORDER BY corpus, system, seed, sentence, start",
    "SELECT * FROM gold_spans WHERE sentence = 1 ORDER BY corpus, split, start, label",
]

# Unknown words and names that run together, so that probabilities are far from 0 and 1.
STORY = """Tomas Varn Holt left Kelby East Mira
Zork met the Holt near Kelbyn East saw Oskar
Kelby Tomas and Zork Ines Osk
"""


def split_of(documents, rng):
    lines = []
    for _ in range(documents):
        lines += ["-DOCSTART- O", ""]
        for _ in range(4):
            for _ in range(rng.randint(3, 7)):
                label = rng.choice([*NAMES, None, None])
                name = rng.choice(NAMES[label]).split() if label else []
                lines += [f"{word} {'I' if i else 'B'}-{label}" for i, word in enumerate(name)]
                lines += [] if label else [f"{rng.choice(WORDS)} O"]
            lines.append("")
    return lines


def write_encoder(folder, rng, family, pieces, tags=()):
    size, positions = 12, 48
    config = {"model_type": family, "vocab_size": len(pieces), "hidden_size": size, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 2, "intermediate_size": size, "type_vocab_size": 1}
    config |= {"max_position_embeddings": positions}
    shapes = {
        f"embeddings.{name}_embeddings.weight": ([rows, size], 0, spread)
        for name, rows, spread in (("word", len(pieces), 1), ("position", positions, 0.05), ("token_type", 1, 0.05))
    }
    layer = "encoder.layer.0."
    for name in ("embeddings", layer + "attention.output", layer + "output"):
        shapes |= {f"{name}.LayerNorm.weight": ([size], 1, 0.1), f"{name}.LayerNorm.bias": ([size], 0, 0.1)}
    maps = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    outputs = {layer + name: size for name in [*maps, "intermediate.dense", "output.dense"]}
    if tags:
        config |= {"architectures": ["BertForTokenClassification"], "id2label": dict(enumerate(tags))}
        outputs["classifier"] = len(tags)
    for name, rows in outputs.items():
        shapes |= {f"{name}.weight": ([rows, size], 0, 0.15), f"{name}.bias": ([rows], 0, 0.1)}

    header, data = {}, b""
    for name, (shape, mean, spread) in shapes.items():
        values = b"".join(struct.pack("<f", rng.gauss(mean, spread)) for _ in range(prod(shape)))
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + len(values)]}
        data += values
    text = json.dumps(header).encode()
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + data)
    (folder / "config.json").write_text(json.dumps(config))


def write_bert(folder, rng, tags=()):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *" ".join(NAMES["PER"] + NAMES["LOC"]).split()]
    write_encoder(folder, rng, "bert", pieces, tags)
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")


def write_roberta(folder, rng):
    merges = ["Ġ M", "ĠM i", "Ġ V", "a r", "Ġ t", "h e", "Ġt he"]
    pieces = ["<s>", "<pad>", "</s>", "Ġ", *ascii_letters, *(merge.replace(" ", "") for merge in merges)]
    write_encoder(folder, rng, "roberta", pieces)
    tokenizer = {
        "pre_tokenizer": {"type": "ByteLevel"},
        "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
        "model": {"type": "BPE", "vocab": {piece: i for i, piece in enumerate(pieces)}, "merges": merges},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


def write_inputs(folder):
    rng = random.Random(1)
    splits = {name: split_of(documents, rng) for name, documents in (("train", 24), ("dev", 4), ("test", 6))}
    for name, lines in splits.items():
        (folder / f"{name}.txt").write_text("\n".join(lines))
    for seed in (1, 2):
        lines = [
            line and f"{line} {'O' if line.endswith('B-LOC') and rng.random() < 0.3 else line.split()[1]}"
            for line in splits["test"]
        ]
        (folder / f"outside-{seed}.txt").write_text("\n".join(lines))
    vectors = [" ".join([word, *(f"{rng.gauss(0, 0.5):.3f}" for _ in range(5))]) for word in ["Mira", "Osk", *WORDS]]
    (folder / "vectors.txt").write_text("\n".join(vectors) + "\n")
    words = ["山水", "我们", "看", "大河", "在", "北方"]
    (folder / "words.txt").write_text("".join(" ".join(rng.choices(words, k=6)) + "\n" for _ in range(40)))
    (folder / "nested.txt").write_text("Varn B-ORG|B-LOC\nMills I-ORG\nmet O\nInes B-PER\n")
    (folder / "story.txt").write_text(STORY)
    (folder / "tagger.sh").write_text(TAGGER)
    (folder / "plan.toml").write_text(PLAN)
    write_bert(folder / "bert", rng)
    write_bert(folder / "classifier", rng, ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])
    write_roberta(folder / "roberta", rng)


def run(program, line, folder):
    done = subprocess.run([program, *shlex.split(line), "--json"], cwd=folder, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def write_entries(file, entries):
    file.write_text("[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n")


def record_models(program, folder):
    run(program, "corpus add models.tagscope towns --task ner --train train.txt --dev dev.txt --test test.txt", folder)
    run(program, "pretrain train.txt --out language --hidden 4 --epochs 2", folder)
    for name, options in MODELS.items():
        run(
            program, f"train models.tagscope --corpus towns --name {name} {TINY} --lr 0.02 --epochs 4 {options}", folder
        )
    run(program, f"model load models.tagscope {HERE}/classifier --corpus towns --name classifier", folder)
    for name in [*MODELS, "classifier"]:
        run(program, f"model save models.tagscope --corpus towns --system {name} --out models/{name}", folder)
    (folder / "models.tagscope").unlink()


def record_probabilities(program, folder):
    entries = []
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "copy")
        (copy / "story.txt").write_text(STORY)
        for name in sorted(model.name for model in (folder / "models").iterdir()):
            run(program, f"model load study models/{name} --corpus towns --name model-{name}", copy)
            tagged = run(program, f"tag study --corpus towns --system model-{name} --format text story.txt", copy)
            entries.append({"model": name, "text": STORY, "spans": [each["spans"] for each in tagged["sentences"]]})
    write_entries(folder / "probabilities.json", entries)


def record_study(program, folder):
    run(program, "corpus add study towns --task ner --train train.txt --dev dev.txt --test test.txt", folder)
    for line in STUDY:
        run(program, line, folder)
    suspects = "suspects study --corpus towns --systems 'outside k=3'"
    first, second = (
        "{sentence}:{start}:{end}".format(**each) for each in run(program, suspects, folder)["suspects"][:2]
    )
    run(program, f"{suspects} --accept {first} --reject {second} --corrected corrected", folder)

    slow = f"train study --corpus towns --name slow {TINY} --lr 0.03 --epochs 60 --patience 60"
    with subprocess.Popen([program, *shlex.split(slow)], cwd=folder, stderr=subprocess.PIPE, text=True) as training:
        next(line for line in training.stderr if "loss" in line)
        training.send_signal(signal.SIGKILL)

    with closing(sqlite3.connect(folder / "study")) as study:
        queries = [{"query": query, "rows": study.execute(query).fetchall()} for query in QUERIES]
    write_entries(folder / "queries.json", queries)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        folder.mkdir(parents=True)
        write_inputs(folder)
        for step in (record_models, record_study, record_probabilities):
            step(program, folder)
