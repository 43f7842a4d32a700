import csv
import json
import os
import shlex
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import forked
import pytest
from coverage_reports import articles, save


@dataclass
class Ended:
    status: int
    out: str
    err: str


def _drain(descriptor):
    chunks = []
    # A terminal that nobody holds any more gives an error, where a pipe gives its end.
    with suppress(OSError):
        while chunk := os.read(descriptor, 65536):
            chunks.append(chunk)
    os.close(descriptor)
    return b"".join(chunks).decode()


def _stream(kind):
    """Our end, and the command's."""
    if kind == "terminal":
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        return ours, theirs
    if kind == "pipe":
        return os.pipe()
    if kind == "full":
        return os.open(os.devnull, os.O_RDONLY), os.open("/dev/full", os.O_WRONLY)
    closed, theirs = os.pipe()
    os.close(closed)
    return os.open(os.devnull, os.O_RDONLY), theirs


@pytest.fixture
def call(tmp_path):
    """`out` and `err` are each a pipe, a terminal, full or closed.

    `meanwhile` gets the process and its standard input, which stays open until it has ended.
    """

    def call(line, *, out="pipe", err="pipe", env=None, meanwhile=None, **surroundings):
        (reading, feed), outputs = os.pipe(), [_stream(out), _stream(err)]
        theirs = [reading, *(end for _, end in outputs)]
        variables = {**os.environ, "NO_COLOR": "1", "DATABASE_URL": "", **(env or {})}
        process = forked.start(
            shlex.split(line), theirs, folder=tmp_path, env=variables, **surroundings
        )
        for end in theirs:
            os.close(end)
        with ThreadPoolExecutor() as pool, open(feed, "w", buffering=1) as stdin:
            texts = [pool.submit(_drain, ours) for ours, _ in outputs]
            try:
                meanwhile(process, stdin) if meanwhile else stdin.close()
                process.join(240)
            finally:
                process.kill()
        ended = Ended(process.exitcode, *(text.result() for text in texts))
        assert "Traceback" not in ended.err and "Exception ignored" not in ended.err, ended.err
        return ended

    return call


@pytest.fixture
def inputs(tmp_path):
    """Writes a file for each kind of command, with `mark` at the start of every name and text."""

    def table(name, *rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def inputs(mark=""):
        ratings = (
            [mark + cell for cell in (f"{n}{group}", who, f"p{n}", group, f"Text {n} {group}.")]
            + [1 + (n + len(who) + (who == "cyd") * len(group)) % 5]
            for n in range(6)
            for group in ("men", "women")
            for who in ("ana", "bo", "cyd")
        )
        table("ratings.csv", ["item", "annotator", "pair", "group", "text", "label"], *ratings)
        text = f"{mark}Critics slammed his shameless plan, because immigrants take our jobs."
        table("texts.csv", ["id", "text", f"{mark}desk"], [f"{mark}1", text, f"{mark}news"])
        table("news.csv", ["title", "text", "author"], [f"{mark}Rain", text, f"{mark}Ana"])
        table(
            "indicators.csv",
            ["text", "category", "label"],
            [f"{mark}Quotes only one side", "sources and citations", f"{mark}left"],
        )
        desks = (f"{mark}north", f"{mark}south")
        reports = [one for desk in desks for one in articles(12, 0.3, sentences=2, desk=desk)]
        save(tmp_path / "reports.jsonl", [one | {"id": mark + one["id"]} for one in reports])
        (tmp_path / "study.toml").write_text(
            f'name = "s"\ntemplate = "toxicity"\ntitle = {json.dumps(f"{mark}A study")}\n'
            'items = "ratings.csv"\n'
        )

    return inputs
