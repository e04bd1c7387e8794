"""Writes the tables and pictures of docs/scores.md, and the README's picture, from the public study.

Usage: write.py STUDY, after `tagscope demo STUDY --public` with CoNLL-2003.
The README's picture needs xvfb-run, xdotool and ImageMagick.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[1]
TAGSCOPE = str(DOCS.parent / "build/bin/tagscope")
STUDY = sys.argv[1]
TASKS = {"ner": "Entities", "chunk": "Chunks", "pos": "Parts of speech", "cws": "Words"}
STRONG = ["--baseline", "RoBERTa sentence", "--candidate", "RoBERTa document"]

Json = dict[str, Any]


def tagscope(command: str, *arguments: str) -> Json:
    output = subprocess.run([TAGSCOPE, command, STUDY, *arguments, "--json"], check=True, stdout=subprocess.PIPE)
    result: Json = json.loads(output.stdout)
    return result


CONTENTS = tagscope("list")
CORPORA = {corpus["name"]: corpus for corpus in CONTENTS["corpora"]}


def compare(baseline: str, candidate: str) -> Json:
    return tagscope("compare", "--baseline", baseline, "--candidate", candidate)


def mean_score(system: str, split: str) -> float:
    """Of a system that ran on one corpus."""
    return float(statistics.mean(run[split] for run in CONTENTS["runs"] if run["system"] == system))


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


def tokens_of(corpus: str, split: str) -> str:
    tokens = CORPORA[corpus]["splits"][split]["tokens"]
    return f"{tokens:,}" if tokens else "folds"


def corpora_table() -> str:
    rows = [
        [name, TASKS[CORPORA[name]["task"]]]
        + [tokens_of(name, split) for split in ("train", "dev", "test")]
        + [str(CORPORA[name]["splits"]["test"]["documents"])]
        for name in sorted(CORPORA, key=by_task)
    ]
    return table(["Corpus", "Task"], ["Train tokens", "Dev", "Test", "Test documents"], rows)


def strong_table() -> str:
    results = [compare(f"{name} sentence", f"{name} document") for name in ("RoBERTa", "Spans", "XLM-R", "BERT")]
    cells = {name: {**row["overall"], **row} for result in results for name, row in result["corpora"].items()}
    named = [(name, cells[name]) for name in sorted(cells, key=by_task)]
    named += [(f"Mean of English {TASKS[task].lower()}", mean) for task, mean in results[0]["verdicts"].items()]
    named.append(("Mean of nested mentions", results[1]["verdicts"]["ner"]))
    rows = [
        [name, f"{cell['baseline']:.2f}", f"{cell['candidate']:.2f}", gain(cell)]
        + [gain(cell["over_control"]) if "over_control" in cell else ""]
        for name, cell in named
    ]
    return table(["Corpus"], ["Sentence", "Document", "Gain", "Gain over the control"], rows)


def sizes_table() -> str:
    results = [
        compare(f"RoBERTa sentence{share}", f"RoBERTa document{share}") for share in (" (quarter)", " (half)", "")
    ]
    rows = [[name] + [gain(each["corpora"][name]["overall"]) for each in results] for name in results[0]["corpora"]]
    return table(["Corpus"], ["A quarter of train", "Half", "All 20,000 tokens"], rows)


def paper_table(entries: list[tuple[str, str, float]]) -> str:
    """Each entry has a system, its baseline if it has one, and its score in the paper."""
    published = {system: score for system, _, score in entries}
    rows = []
    for system, baseline, score in entries:
        rows.append([f"`{system}`", f"{mean_score(system, 'test'):.2f}", "", f"{score:.2f}", ""])
        if baseline:
            (row,) = compare(baseline, system)["corpora"].values()
            rows[-1][2], rows[-1][4] = gain(row["overall"]), signed(score - published[baseline])
    return table(["System"], ["F1", "Gain", "F1 in the paper", "Gain in the paper"], rows)


def aggregators_table() -> str:
    k = CONTENTS["sweeps"]["seq best k"]["conll03"]["k"]
    return paper_table(
        [
            ("sentence", "", 90.46),
            (f"seq k={k}", "sentence", 90.32),
            (f"bow k={k}", "sentence", 90.07),
            (f"graph k={k}", "sentence", 91.93),
            ("cPre sentence", "", 90.77),
            (f"cPre seq k={k}", "cPre sentence", 91.49),
        ]
    )


def windows_table() -> str:
    rows = []
    for split in ("dev", "test"):
        means = {k: mean_score(f"seq k={k}", split) for k in (3, 5, 10)}
        best = max(means, key=lambda k: means[k])
        chosen = compare("sentence", f"seq k={best}")["corpora"]["conll03"]["overall"]
        rows.append([split, *(f"{score:.2f}" for score in means.values()), str(best), gain(chosen)])
    return table(["Split"], ["F1 at k = 3", "5", "10", "Its best k", "Gain on test at that k"], rows)


def decoders_table() -> str:
    return paper_table(
        [
            ("sentence", "", 90.94),
            ("shared", "sentence", 90.57),
            ("fip", "sentence", 90.62),
            ("jtd", "sentence", 91.22),
            ("crf (words only)", "", 88.83),
            ("jtd (words only)", "crf (words only)", 90.20),
            ("crf (Chinese)", "", 88.17),
            ("jtd (Chinese)", "crf (Chinese)", 90.79),
        ]
    )


def measures_table() -> str:
    cells = tagscope("measures", *STRONG[:2])["tasks"]["ner"]["correlations"][STRONG[3]]
    rows = [
        ["\N{GREEK SMALL LETTER RHO}"] + [signed(cell["rho"]) for cell in cells.values()],
        *([key] + [f"{cell[key]:.2f}" for cell in cells.values()] for key in ("p", "q")),
    ]
    return table([""], list(cells), rows)


TABLES = [corpora_table, strong_table, sizes_table, measures_table, aggregators_table, windows_table, decoders_table]


def write_tables() -> None:
    page = DOCS / "scores.md"
    text = page.read_text(encoding="utf-8")
    for make in TABLES:
        mark = f"<!-- {make.__name__} -->\n\n"
        before, after = text.split(mark)
        text = before + mark + make() + "\n" + re.sub(r"\A(\|.*\n)*\n*", "", after)
    page.write_text(text, encoding="utf-8")


def write_charts() -> None:
    for chart, choices in (
        ("heatmap", [*STRONG, "--task", "ner", "--attributes", "eCon,eLen,sLen,mDist"]),
        ("spider", ["--task", "ner", "--width", "full"]),
        ("lambda-by-tag", ["--corpus", "conll03", "--system", "jtd"]),
    ):
        subprocess.run([TAGSCOPE, "export", STUDY, chart, *choices, "--out", DOCS / f"scores/{chart}.svg"], check=True)


def write_screenshot() -> None:
    """With settings of its own, the window opens on Compare."""
    fill_screen = "xdotool search --onlyvisible --name Tagscope windowsize 100% 100%"
    script = f'"$0" "$1" & sleep 10; {fill_screen}; sleep 10; import -window root "$2"; kill $!'
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1245x24"]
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
