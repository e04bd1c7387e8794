"""Records what transformers and seqeval compute, for the tests named Reference to compare with.

Usage: record.py FOLDER [pieces] [states] [entities] [scores]
"""

import json
import os
import random
import sys
import warnings
from pathlib import Path

import torch
from safetensors.torch import save_file
from seqeval import metrics, scheme
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer

DATA = Path(os.environ["TAGSCOPE_DATA"])
ENCODERS = [
    "google-bert/bert-base-cased",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "distilbert/distilbert-base-uncased",
    "sentence-transformers/all-MiniLM-L6-v2",
    "answerdotai/ModernBERT-base",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
]


def tokenizer_of(name):
    """Each word follows a space, as in running text."""
    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    # ModernBERT's tokenizer class ignores that argument.
    if isinstance(tokenizer.backend_tokenizer.pre_tokenizer, ByteLevel):
        tokenizer.backend_tokenizer.pre_tokenizer.add_prefix_space = True
    return tokenizer


def sentences_of(path):
    """Each is a list of (word, tag)."""
    numbered = path.suffix == ".iob2"
    sentences = [[]]
    for line in path.read_text(encoding="utf-8").split("\n"):
        fields = line.split("\t" if "\t" in line else " ")
        if not line.strip(" \t") or line.startswith("-DOCSTART-") or (numbered and line.startswith("#")):
            sentences.append([])
        else:
            sentences[-1].append((fields[1], fields[2]) if numbered else (fields[0], fields[-1]))
    return [sentence for sentence in sentences if sentence]


def words_of(path):
    return [[word for word, _ in sentence] for sentence in sentences_of(path)]


def first_pieces(encoding, row):
    words = encoding.word_ids(row)
    return [i for i, word in enumerate(words) if word is not None and word != words[i - 1]]


def at_first_pieces(tokenizer, forward, sentences, batch_size):
    """Runs padded batches of sentences of similar length, and returns a tensor for each sentence."""
    lengths = [len(ids) for ids in tokenizer(sentences, is_split_into_words=True)["input_ids"]]
    order = sorted(range(len(sentences)), key=lengths.__getitem__)
    results = [None] * len(sentences)
    with torch.inference_mode():
        for begin in range(0, len(order), batch_size):
            batch = order[begin : begin + batch_size]
            words = [sentences[i] for i in batch]
            encoding = tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt")
            output = forward(**encoding)[0]
            for row, i in enumerate(batch):
                results[i] = output[row, first_pieces(encoding, row)]
    return results


def pieces(folder):
    words = set()
    for path in DATA.glob("*/*"):
        if path.suffix != ".gz":
            for line in path.read_bytes().decode("latin1" if path.name.startswith("ned.") else "utf-8").split("\n"):
                words.update(line.strip("\r").split("\t" if "\t" in line else " ")[:2])
    words = sorted(word for word in words if word and not word.startswith("# "))
    result = {}
    for name in ENCODERS[:3] + ENCODERS[-3:]:
        encoding = tokenizer_of(name)([[word] for word in words], is_split_into_words=True, add_special_tokens=False)
        result[name] = list(zip(words, encoding["input_ids"], strict=True))
    (folder / "pieces.json").write_text(json.dumps(result))


def states(folder):
    """In double precision, with how far transformers' own single precision is from that on this CPU."""
    sentences = words_of(DATA / "conll03/dev.txt")[:40] + words_of(DATA / "uner-zh/zh_gsdsimp-ud-dev.iob2")[:5]
    sentences.append([word for sentence in sentences[:14] for word in sentence][:320])
    tensors, rounding = {}, {}
    for name in ENCODERS:
        tokenizer, model = tokenizer_of(name), AutoModel.from_pretrained(name)
        single = torch.cat(at_first_pieces(tokenizer, model, sentences, 1))
        tensors[name] = torch.cat(at_first_pieces(tokenizer, model.double(), sentences, 1)).float()
        rounding[name] = (single - tensors[name]).abs().max().item()
    save_file(tensors, folder / "states.safetensors")
    (folder / "states.json").write_text(json.dumps(sentences))
    (folder / "rounding.json").write_text(json.dumps(rounding))


def entities(folder):
    name, path = "dslim/bert-base-NER", DATA / "conll03/test.txt"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForTokenClassification.from_pretrained(name)
    scores = at_first_pieces(tokenizer, model, words_of(path), 32)
    predicted = [[model.config.id2label[tag] for tag in sentence.argmax(1).tolist()] for sentence in scores]
    gold = [[tag for _, tag in sentence] for sentence in sentences_of(path)]
    (folder / "entities.json").write_text(json.dumps({"model": name, "f1": 100 * metrics.f1_score(gold, predicted)}))


def scores(folder):
    warnings.simplefilter("ignore")
    generator = random.Random(1)
    schemes = {"bio": ("BI", scheme.IOB2), "ioe": ("IE", scheme.IOE2), "bioes": ("BIES", scheme.IOBES)}
    schemes |= {"bilou": ("BILU", scheme.BILOU), "iob1": ("BI", scheme.IOB1), "ioe1": ("IE", scheme.IOE1)}
    cases = []
    for name, (marks, rules) in schemes.items():
        tags = ["O", "O"] + [f"{mark}-{label}" for mark in marks for label in ("A", "b-c")]
        for _ in range(1000):
            gold = [generator.choices(tags, k=generator.randint(1, 12)) for _ in range(generator.randint(1, 3))]
            predicted = [[tag if generator.random() < 0.75 else generator.choice(tags) for tag in row] for row in gold]
            case = {"scheme": name, "gold": gold, "predicted": predicted}
            for mode, options in (("lenient", {}), ("strict", {"mode": "strict", "scheme": rules})):
                measures = (metrics.precision_score, metrics.recall_score, metrics.f1_score)
                case[mode] = [100 * float(measure(gold, predicted, **options)) for measure in measures]
            cases.append(case)
    (folder / "scores.json").write_text(json.dumps(cases))


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    for part in (pieces, states, entities, scores):
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            part(target)
