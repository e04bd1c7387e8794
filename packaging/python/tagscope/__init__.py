"""Tags text with a model of Tagscope.

    with tagscope.Tagger("wide-model") as tagger:
        for span in tagger("Ann Lee left Oslo."):
            print(span.text, span.label)

The program tagscope does the work in a process of its own, so its LibTorch never meets yours.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, cast

__all__ = ["Span", "Tagger", "TagscopeError"]


class TagscopeError(RuntimeError):
    """The model could not be loaded, a text was refused, or the program has ended."""


@dataclass(frozen=True)
class Span:
    """A span of the text that was tagged, in which it is `text[start:end]`."""

    start: int
    end: int
    label: str
    text: str
    probability: float | None = None


class Tagger:
    """A saved model or a token classifier, which stays loaded until `close`. Threads may share it."""

    def __init__(
        self,
        model: str | os.PathLike[str],
        *,
        threads: int | None = None,
        min_probability: float | None = None,
        device: str | None = None,
        program: str | os.PathLike[str] | None = None,
    ) -> None:
        """The options are those of `tagscope tag`. `program` is the path of tagscope, if it is not on the PATH."""
        options = {"model": os.fspath(model), "threads": threads, "min-probability": min_probability, "device": device}
        command = [os.fspath(program or _find_program()), "tag", "--format=jsonl", "--offsets", "-"]
        command += [f"--{name}={value}" for name, value in options.items() if value is not None]
        self._lock = threading.Lock()
        self._messages = tempfile.TemporaryFile()
        # In a session of its own, it outlives a Ctrl-C that the caller handles.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._messages, start_new_session=True
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self("")  # It answers once the model is loaded.

    def __call__(self, text: str) -> list[Span]:
        """Tags one document. A tagger that reads context sees all of it."""
        if not isinstance(text, str):
            raise TypeError(f"expected a str, but found a {type(text).__name__}")
        with self._lock:
            answer = json.loads(self._exchange(json.dumps({"text": text}).encode() + b"\n"))
        if "error" in answer:
            raise TagscopeError(answer["error"])
        return [
            Span(span["start"], span["end"], span["label"], span["text"], span.get("probability"))
            for span in answer["spans"]
        ]

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """Tags each text in turn, as its result is asked for."""
        if isinstance(texts, str):
            raise TypeError("expected several texts, but found one str")
        return map(self, texts)

    def close(self) -> None:
        """Ends the process. Its warnings, such as on text unlike what the model learnt from, become Python's."""
        with self._lock:
            messages = self._end()
        for line in messages.splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=2)

    def __enter__(self) -> Tagger:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _exchange(self, request: bytes) -> bytes:
        if self._messages.closed:
            raise TagscopeError("this tagger is closed")
        try:
            with contextlib.suppress(BrokenPipeError):
                self._requests.write(request)
                self._requests.flush()
            answer = self._answers.readline()
        except BaseException:
            # The answer that is still to come would pass for that of the next text.
            self._process.kill()
            self._end()
            raise
        if not answer.endswith(b"\n"):
            raise TagscopeError(self._end().strip() or f"tagscope ended with status {self._process.returncode}")
        return answer

    def _end(self) -> str:
        if self._messages.closed:
            return ""
        with contextlib.suppress(BrokenPipeError):
            self._requests.close()
        self._process.wait()
        self._answers.close()
        with self._messages:
            self._messages.seek(0)
            return self._messages.read().decode(errors="replace")


def _find_program() -> str:
    """That of this Python's own environment comes first, also where the environment is not active."""
    found = shutil.which("tagscope", path=os.path.join(sys.prefix, "bin")) or shutil.which("tagscope")
    if not found:
        raise TagscopeError("the program tagscope is not on the PATH; install it, or give its path as program")
    return found
