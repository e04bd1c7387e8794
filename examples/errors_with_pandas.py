"""Prints a study's commonest errors, and how often long gold spans are touched by one.

Usage: python errors_with_pandas.py STUDY
"""

import sqlite3
import sys
from pathlib import Path

import pandas as pd

study = sqlite3.connect(Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
errors = pd.read_sql("SELECT * FROM errors WHERE split = 'test'", study)
gold = pd.read_sql("SELECT * FROM gold_spans WHERE split = 'test'", study)

print(errors.value_counts(["corpus", "system", "text", "kind"]).head(10), end="\n\n")

pairs = gold.merge(errors, on=["corpus", "sentence"], suffixes=("", "_error"))
touched = pairs[(pairs["start"] < pairs["end_error"]) & (pairs["start_error"] < pairs["end"])]
by_run = touched.value_counts(["corpus", "length", "system", "seed"])
share = by_run / gold.value_counts(["corpus", "length"])
print(share.groupby(["corpus", "length", "system"]).mean().unstack().round(3))
