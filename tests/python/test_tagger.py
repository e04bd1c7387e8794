"""The package against the program that TAGSCOPE_PROGRAM names."""

import os
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tagscope

PROGRAM = os.environ["TAGSCOPE_PROGRAM"]


class TaggerTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        sentences = (f"{name} B-PER\nleft O\nOslo B-LOC\n{n} O\n. O\n\n" for n in range(60) for name in ("Ann", "Bob"))
        (folder / "train.txt").write_text("".join(sentences))
        for line in (
            "corpus add s c --task ner --train train.txt",
            "train s --corpus c --name m --epochs 8 --hidden 8 --lr 0.03 --batch-tokens 60 --threads 1",
            "model save s --corpus c --system m --out model",
        ):
            subprocess.run([PROGRAM, *line.split()], cwd=folder, check=True, capture_output=True)
        cls.model = folder / "model"

    def tagger(self):
        return tagscope.Tagger(self.model, program=PROGRAM, threads=1)

    def test_offsets_are_those_of_the_string(self):
        text = "\ufeff\N{GRINNING FACE}\r\n\r\nAnn left Os\N{SOFT HYPHEN}lo 3."
        with self.tagger() as tagger:
            found = [(text[span.start : span.end], span.text, span.label) for span in tagger(text)]
        self.assertEqual(found[-2:], [("Ann", "Ann", "PER"), ("Os\xadlo", "Os\xadlo", "LOC")])

    def test_each_text_has_its_own_answer(self):
        texts = ["Ann left Oslo 1.", "", "Bob left Oslo 2. " * 20_000, " \n", "Bob left Oslo 3."]
        with self.tagger() as tagger, ThreadPoolExecutor(3) as threads:
            self.assertEqual([len(spans) for spans in tagger.pipe(texts)], [2, 0, 40_000, 0, 2])
            self.assertEqual([len(spans) for spans in threads.map(tagger, texts[:2] * 20)], [2, 0] * 20)

    def test_a_refused_text_does_not_end_it(self):
        with self.assertWarns(UserWarning), self.tagger() as tagger:
            self.assertRaisesRegex(tagscope.TagscopeError, "surrogate", tagger, "half of a pair: \ud83d")
            self.assertEqual(tagger("Bob left Oslo 3.")[0].text, "Bob")
        self.assertRaisesRegex(tagscope.TagscopeError, "closed", tagger, "Ann")

    def test_a_missing_model_is_named_at_once(self):
        self.assertRaisesRegex(tagscope.TagscopeError, "no-such", tagscope.Tagger, "/no-such/x", program=PROGRAM)
