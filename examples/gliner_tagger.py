"""Lets Tagscope run GLiNER. Each LABEL=DESCRIPTION pairs a label of the corpus with the words that GLiNER gets.

Usage: tagscope model load STUDY --corpus C --name gliner --words 128,256,384 \\
    --command 'python gliner_tagger.py urchade/gliner_small-v2.1 PER=person LOC=location'
"""

import json
import sys

from gliner import GLiNER

model = GLiNER.from_pretrained(sys.argv[1])
labels = {pair.split("=", 1)[-1]: pair.split("=", 1)[0] for pair in sys.argv[2:]}
for line in sys.stdin:
    request = json.loads(line)
    # GLiNER drops all words after its max_len, which is 384 in most models.
    found = model.predict_entities(request["text"], list(labels))
    spans = [
        {"start": span["start"], "end": span["end"], "label": labels[span["label"]], "score": span["score"]}
        for span in found
    ]
    print(json.dumps({"window": request["window"], "spans": spans}), flush=True)
