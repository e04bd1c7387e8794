"""Times raw text to spans on one thread, and scores what wrapping and lower case cost.

Usage: tagging.py MODEL CONLL [--peer NAME] [--program PATH] [--documents N] [--rounds N]
CONLL is a test split with -DOCSTART- lines and BIO tags in its last column. The peer needs torch and transformers.
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from pathlib import Path

import tagscope

WIDTH = 72


def documents_in(file):
    """Each is a list of sentences, and each of those a list of words with their tags."""
    for part in re.split(r"^-DOCSTART-.*$", file.read_text(encoding="utf-8"), flags=re.M):
        blocks = [block for block in part.split("\n\n") if block.strip()]
        if blocks:
            yield [[(line.split()[0], line.split()[-1]) for line in block.strip().splitlines()] for block in blocks]


def written(document, wraps=False, hyphenates=False):
    """Running text with its gold spans. A sentence without a full stop, such as a headline, ends its paragraph."""
    text, spans = "", []
    for sentence in document:
        previous, in_quotes = "", False
        for word, tag in sentence:
            closes = re.fullmatch(r"[.,;:!?)%]|'s|n't|'", word) or (word == '"' and in_quotes)
            opened = previous in ("(", "$") or (previous == '"' and in_quotes)
            gap = "" if closes or opened or text[-1:] in ("", "\n") else " "
            in_quotes ^= word == '"'
            room = WIDTH - len(text[text.rfind("\n") + 1 :]) - len(gap)
            spelt = word
            if wraps and gap and len(word) > room:
                if hyphenates and word.isalpha() and 4 <= room <= len(word) - 2:
                    spelt = word[: room - 1] + "-\n" + word[room - 1 :]
                else:
                    gap = "\n"
            start, text, previous = len(text + gap), text + gap + spelt, word
            if tag.startswith("I-") and spans and spans[-1][1:] == (start - len(gap), tag[2:]):
                start = spans.pop()[0]
            if tag != "O":
                spans.append((start, len(text), tag[2:]))
        if not re.search(r'[.?!]"?$', text):
            text += "\n\n"
    return text, set(spans)


def f1_of(tagger, pairs):
    right = total = 0
    for text, gold in pairs:
        found = {(span.start, span.end, span.label) for span in tagger(text)}
        right, total = right + len(found & gold), total + len(found) + len(gold)
    return 200 * right / total


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_in_program(options, texts, *more):
    """Without the time that it takes to start and to load the model."""
    command = [options.program, "tag", "--model", options.model, "--offsets", "--threads", "1", *more, "-"]

    def run(some):
        lines = "".join(json.dumps({"text": text}) + "\n" for text in some)
        return seconds_of(lambda: subprocess.run(command, input=lines, text=True, check=True, capture_output=True))

    return run(texts) - run(["Yes."])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("conll", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--program", default="build/bin/tagscope")
    parser.add_argument("--documents", type=int, default=60, help="how many to time")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    documents = list(documents_in(options.conll))
    texts = [written(document)[0] for document in documents[: options.documents]]
    sentences = [written([each])[0] for document in documents for each in document if len(each) > 10][:300]

    with tagscope.Tagger(options.model, threads=1, program=options.program) as tagger:
        timed = {
            "documents": lambda: seconds_in_program(options, texts),
            "sentences within the program": lambda: seconds_in_program(options, sentences, "--format", "jsonl"),
            "sentences from Python": lambda: seconds_of(lambda: list(tagger.pipe(sentences))),
        }
        if options.peer:
            import torch
            import transformers

            torch.set_num_threads(1)
            peer = transformers.pipeline("ner", options.peer, aggregation_strategy="first", stride=32)
            peer(texts[0])
            timed["documents in the peer"] = lambda: seconds_of(lambda: [peer(text) for text in texts])
        rounds = [{name: measure() for name, measure in timed.items()} for _ in range(options.rounds)]
        for name in timed if rounds else ():
            print(f"{statistics.median(each[name] for each in rounds):.2f} s for {name}")

        plain = [written(document) for document in documents]
        for name, pairs in {
            "running text": plain,
            "wrapped": [written(document, wraps=True) for document in documents],
            "wrapped and hyphenated": [written(document, wraps=True, hyphenates=True) for document in documents],
            "lower case": [(text.lower(), gold) for text, gold in plain],
        }.items():
            print(f"{f1_of(tagger, pairs):.2f} F1 on {name}")


if __name__ == "__main__":
    main()
