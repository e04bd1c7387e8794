"""Writes the tables and pictures of docs/results.md, and the README's picture, from the public study.

Usage: write.py STUDY, after `tagscope demo STUDY --public` with CoNLL-2003.
The README's picture needs xvfb-run and ImageMagick.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[1]
TAGSCOPE = str(DOCS.parent / "build/bin/tagscope")
STUDY = sys.argv[1]
ENCODERS = ["roberta-base", "xlm-roberta-base", "bert-base-chinese"]
TASKS = {"ner": "Entities", "chunk": "Chunks", "pos": "Parts of speech", "cws": "Words"}
STRONG = ["--baseline", "roberta-base sentence", "--candidate", "roberta-base mentions k=all"]

Json = dict[str, Any]


def tagscope(command: str, *arguments: str) -> Json:
    output = subprocess.run([TAGSCOPE, command, STUDY, *arguments, "--json"], check=True, stdout=subprocess.PIPE)
    result: Json = json.loads(output.stdout)
    return result


CONTENTS = tagscope("list")
CORPORA = {corpus["name"]: corpus for corpus in CONTENTS["corpora"]}


def compare(baseline: str, candidate: str) -> Json:
    return tagscope("compare", "--baseline", baseline, "--candidate", candidate)


def at_chosen_k(family: str) -> str:
    """Its sweep, or its one system if every corpus chose the same k."""
    if f"{family} best k" in CONTENTS["sweeps"]:
        return f"{family} best k"
    return str(next(each["name"] for each in CONTENTS["systems"] if each["name"].startswith(f"{family} k=")))


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "\N{MINUS SIGN}")


def gain(cell: Json) -> str:
    text = f"{signed(cell['delta'])} [{signed(cell['low'])}, {signed(cell['high'])}]"
    return f"**{text}**" if cell["significant"] else text


def table(labels: list[str], figures: list[str], rows: list[list[str]]) -> str:
    lines = [labels + figures, ["---"] * len(labels) + ["---:"] * len(figures), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def by_task(name: str) -> int:
    return list(TASKS).index(CORPORA[name]["task"])


def corpora_table() -> str:
    rows = [
        [name, TASKS[CORPORA[name]["task"]]]
        + [f"{CORPORA[name]['splits'][split]['tokens']:,}" for split in ("train", "dev", "test")]
        + [str(CORPORA[name]["splits"]["test"]["documents"])]
        for name in sorted(CORPORA, key=by_task)
    ]
    return table(["Corpus", "Task"], ["Train tokens", "Dev", "Test", "Test documents"], rows)


def strong_table() -> str:
    results = [compare(f"{encoder} sentence", f"{encoder} mentions k=all") for encoder in ENCODERS]
    cells = {name: {**row["overall"], **row} for result in results for name, row in result["corpora"].items()}
    named = [(name, cells[name]) for name in sorted(cells, key=by_task)]
    named += [(f"Mean of English {TASKS[task].lower()}", mean) for task, mean in results[0]["verdicts"].items()]
    rows = [
        [name, f"{cell['baseline']:.2f}", f"{cell['candidate']:.2f}", gain(cell), gain(cell["over_control"])]
        for name, cell in named
    ]
    return table(["Corpus"], ["Sentence", "Document", "Gain", "Gain over the control"], rows)


def aggregators_table() -> str:
    results = [compare("sentence", at_chosen_k(family))["corpora"] for family in ("seq", "bow", "graph")]
    pretrained = {
        name: row
        for encoder in ("roberta-base", "bert-base-chinese")
        for name, row in compare(f"{encoder} sentence", at_chosen_k(f"{encoder} seq"))["corpora"].items()
    }
    rows = [
        [name, str(results[0][name]["k"]), f"{results[0][name]['overall']['baseline']:.2f}"]
        + [gain(result[name]["overall"]) for result in [*results, pretrained]]
        for name in sorted(results[0], key=by_task)
    ]
    return table(["Corpus"], ["k", "`sentence`", "Gain of `seq`", "Of `bow`", "Of `graph`", "Of cPre-seq"], rows)


def decoders_table() -> str:
    rows = []
    for baseline, suffix in (("sentence", ""), ("crf without characters", " without characters")):
        results = [compare(baseline, decoder + suffix)["corpora"] for decoder in ("shared", "fip", "jtd")]
        rows += [
            [name + suffix, f"{results[0][name]['overall']['baseline']:.2f}"]
            + [gain(result[name]["overall"]) for result in results]
            for name in sorted(results[0], key=by_task)
        ]
    return table(["Corpus"], ["`crf`", "Gain of `shared`", "Of `fip`", "Of `jtd`"], rows)


def measures_table() -> str:
    cells = tagscope("measures", *STRONG[:2])["tasks"]["ner"]["correlations"][STRONG[3]]
    rows = [
        ["\N{GREEK SMALL LETTER RHO}"] + [signed(cell["rho"]) for cell in cells.values()],
        *([key] + [f"{cell[key]:.2f}" for cell in cells.values()] for key in ("p", "q")),
    ]
    return table([""], list(cells), rows)


def write_tables() -> None:
    page = DOCS / "results.md"
    text = page.read_text(encoding="utf-8")
    for make in (corpora_table, strong_table, aggregators_table, decoders_table, measures_table):
        mark = f"<!-- {make.__name__} -->\n\n"
        before, after = text.split(mark)
        text = before + mark + make() + "\n" + re.sub(r"\A(\|.*\n)*\n*", "", after)
    page.write_text(text, encoding="utf-8")


def write_charts() -> None:
    for chart, choices in (
        ("heatmap", [*STRONG, "--task", "ner", "--attributes", "eCon,eFre,eLen,sLen"]),
        ("spider", ["--task", "ner"]),
        ("lambda-by-tag", ["--corpus", "conll03", "--system", "jtd"]),
    ):
        subprocess.run([TAGSCOPE, "export", STUDY, chart, *choices, "--out", DOCS / f"results/{chart}.svg"], check=True)


def write_screenshot() -> None:
    """With settings of its own, the window opens on Compare."""
    script = '"$0" "$1" & sleep 15; import -window root "$2"; kill $!'
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"]
    with tempfile.TemporaryDirectory() as settings:
        subprocess.run(
            [*screen, "sh", "-c", script, TAGSCOPE, STUDY, DOCS / "images/compare.png"],
            env={**os.environ, "XDG_CONFIG_HOME": settings, "QT_SCALE_FACTOR": "1.5"},
            check=True,
        )


if __name__ == "__main__":
    write_tables()
    write_charts()
    write_screenshot()
