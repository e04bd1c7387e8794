"""Prints the mentions in each .txt file of a folder.

Usage: tag_folder.py MODEL FOLDER
"""

import sys
from pathlib import Path

import tagscope

files = sorted(Path(sys.argv[2]).rglob("*.txt"))
with tagscope.Tagger(sys.argv[1]) as tagger:
    for file, spans in zip(files, tagger.pipe(file.read_text(encoding="utf-8") for file in files), strict=True):
        for span in spans:
            print(file, span.start, span.end, span.label, repr(span.text), sep="\t")
