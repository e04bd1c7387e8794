"""Lets Tagscope ask any server that has OpenAI's chat interface. The cost of an answer is its tokens, in and out.

Usage: tagscope model load STUDY --corpus C --name chat --words 128,256,384 --parallel 4 \\
    --command 'python chat_tagger.py http://localhost:8080/v1 MODEL PER=person LOC=location'

If the server needs a key, put it in CHAT_API_KEY. A study keeps the command, so the key must not be part of that.
"""

import argparse
import json
import os
import sys
import urllib.error
import urllib.request
from typing import Any

parser = argparse.ArgumentParser()
parser.add_argument("address", help="the part before /chat/completions")
parser.add_argument("model")
parser.add_argument("labels", nargs="+", metavar="LABEL=DESCRIPTION")
parser.add_argument("--max-tokens", type=int, help="the most that an answer may have")
arguments = parser.parse_args()
instructions = (
    f"List the named entities in the user's text. The labels are: {', '.join(arguments.labels)}. "
    'Copy each entity exactly, and answer with JSON alone: [{"text": "...", "label": "..."}]'
)


def ask(text: str) -> dict[str, Any]:
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    body = {"model": arguments.model, "messages": messages}
    if arguments.max_tokens:
        body["max_tokens"] = arguments.max_tokens
    address = arguments.address.rstrip("/") + "/chat/completions"
    request = urllib.request.Request(address, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := os.environ.get("CHAT_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    try:
        with urllib.request.urlopen(request) as response:
            reply = json.load(response)
    except urllib.error.HTTPError as error:
        cause = error.read().decode(errors="replace")
        if error.code == 400 and "context" in cause:
            return {"answer": None}  # The window is too long for the model, which is a result.
        sys.exit(f"{error}: {cause}")
    return {"answer": reply["choices"][0]["message"]["content"], "cost": (reply.get("usage") or {}).get("total_tokens")}


for line in sys.stdin:
    window = json.loads(line)
    print(json.dumps({"window": window["window"], **ask(window["text"])}), flush=True)
