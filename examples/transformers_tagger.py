"""Lets Tagscope run any token classifier of transformers.

Usage: tagscope model load STUDY --command 'python transformers_tagger.py MODEL' --corpus C --name model
"""

import json
import sys

from transformers import pipeline

# With a stride, a window that is longer than the model's positions is read in overlapping parts.
tagger = pipeline("token-classification", model=sys.argv[1], aggregation_strategy="first", stride=128)
# Many checkpoints do not tell their tokenizer that length. RoBERTa keeps two positions for itself.
positions = getattr(tagger.model.config, "max_position_embeddings", 512) - 2
tagger.tokenizer.model_max_length = min(tagger.tokenizer.model_max_length, positions)
for line in sys.stdin:
    spans = [
        {"start": span["start"], "end": span["end"], "label": span["entity_group"], "score": float(span["score"])}
        for span in tagger(json.loads(line)["text"])
    ]
    print(json.dumps({"spans": spans}), flush=True)
