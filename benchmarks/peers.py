"""Evenhand beside its peers on the same sentences in the same run, for accuracy and speed.

Usage: python benchmarks/peers.py --data FOLDER [--sentences N]

The linters are looked for on PATH (`npm install -g alex write-good`, `pip install proselint`).
One that is absent is named and left out. The text is BABE's test set. Evenhand was trained on
BABE's training set, and the linters were made for other ends, so this shows how well each does
this one job, and not which is the better tool.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from evenhand.checker.models import shared_models
from evenhand.inference.backbones import ROBERTA, WEIGHTS_FILE
from evenhand.inference.workers import worker_count
from evenhand.text.tokens import tokenize
from evenhand.training.evaluation.figures import bootstrap, macro_f1
from evenhand.training.public_data import PublicData

# Each linter's arguments, and how a line of its output gives the line that it flags.
LINTERS = {
    "alex": (["--text"], r"^\s*(\d+):\d+-\d+:\d+\s+warning"),
    "write-good": (["--parse"], r"^.*?\.txt:(\d+):\d+:"),
    "proselint": (["check", "--output-format", "compact"], r"^.*?\.txt:(\d+):\d+:"),
}
# alex would ask the network for a newer version of itself.
ENVIRONMENT = {**os.environ, "NO_UPDATE_NOTIFIER": "1"}


def timed(command, path):
    """What a whole process printed, its exit status and its seconds."""
    # Node drops what it has not yet written to a pipe when it exits, so this is a file.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        status = subprocess.call(
            [*command, path.name], cwd=path.parent, stdout=output, stderr=output, env=ENVIRONMENT
        )
        taken = time.perf_counter() - start
        output.seek(0)
        return output.read(), status, taken


def linter(name, path, texts):
    arguments, pattern = LINTERS[name]
    printed, status, taken = timed([shutil.which(name), *arguments], path)
    lines = {int(line) for line in re.findall(pattern, printed, re.MULTILINE)}
    if status and not lines:
        sys.exit(f"{name} failed:\n{printed[-2000:]}")
    yield name, [2 * at + 1 in lines for at in range(len(texts))], taken


def evenhand(options, path, texts):
    reports = path.with_name("reports.jsonl")
    command = [sys.executable, "-m", "evenhand", "check", "--lines", "--only", "wording", *options]
    printed, status, taken = timed([*command, "--format", "jsonl", "--output", reports], path)
    if status:
        sys.exit(f"evenhand failed:\n{printed[-2000:]}")
    with reports.open(encoding="utf-8") as lines:
        found = [json.loads(line) for line in lines]
    name = " ".join(["Evenhand", *options])
    verdicts = [any((s["bias"] or 0) >= 0.5 for s in report["sentences"]) for report in found]
    yield f"{name}, sentence verdict", verdicts, taken
    yield f"{name}, any finding", [bool(report["findings"]) for report in found], taken


def pytorch(path, texts):
    """The same network, adapter and head. Start-up and tokenising are not counted."""
    import torch

    from evenhand.training.network import AdaptedEncoder

    models = shared_models()
    network = AdaptedEncoder(models.store.backbone(ROBERTA) / WEIGHTS_FILE, torch.float32)
    adapter, head = models.weights.adapter(), models.weights.head("bias")
    network.load_state_dict({name: torch.tensor(adapter[name]) for name in network.state_dict()})
    cuts = [models.reader.encoder.cutter.cut(tokenize(text)) for text in texts]
    order = sorted(range(len(cuts)), key=lambda at: len(cuts[at][0]))
    torch.set_num_threads(worker_count())
    verdicts, start = np.zeros(len(texts), bool), time.perf_counter()
    for batch in (order[first : first + 32] for first in range(0, len(order), 32)):
        ids = [torch.tensor(cuts[at][0]) for at in batch]
        padded = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)
        with torch.no_grad():
            states = network(padded, torch.tensor([len(each) for each in ids])).numpy()
        for at, pieces in zip(batch, states, strict=True):
            tokens = [pieces[a:b].mean(0) for a, b in pairwise(cuts[at][1])]
            sentence = np.concatenate([pieces[0], np.mean(tokens, axis=0)])
            verdicts[at] = head.linear("out", sentence)[0] >= 0
    yield "PyTorch fp32, network alone", verdicts.tolist(), time.perf_counter() - start


def row(name, truth, flagged, taken):
    pairs = list(zip(truth, flagged, strict=True))
    f1, right = bootstrap(name, pairs, macro_f1), np.logical_and(truth, flagged).sum()
    return (
        f"| {name} | {f1.value:.3f} [{f1.low:.3f}, {f1.high:.3f}] "
        f"| {right / max(1, sum(flagged)):.2f} | {right / sum(truth):.2f} "
        f"| {taken:.1f} | {len(truth) / taken:.0f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sentences", type=int, help="Only the first so many.")
    arguments = parser.parse_args()
    examples = PublicData(arguments.data).babe("test")[: arguments.sentences]
    texts = [" ".join(example.text.split()) for example in examples]
    truth = [bool(example.labels["bias"]) for example in examples]
    # A first download must not be timed.
    _ = shared_models().wording.meanings.vectors
    present = {name: partial(linter, name) for name in LINTERS if shutil.which(name)}
    present |= {"torch": pytorch} if find_spec("torch") else {}
    for name in {*LINTERS, "torch"} - present.keys():
        print(f"{name} is not installed, and is left out.", file=sys.stderr)
    print(f"BABE test, {len(texts)} sentences, {worker_count()} cores\n")
    print("| Tool | Macro F1 | Precision | Recall | Seconds | Sentences a second |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sentences.txt")
        # A paragraph each, so that no linter joins two of them.
        path.write_text("\n\n".join(texts) + "\n", encoding="utf-8")
        for tool in (
            *(partial(evenhand, options) for options in ([], ["--fast"])),
            *present.values(),
        ):
            for name, flagged, taken in tool(path, texts):
                print(row(name, truth, flagged, taken), flush=True)


if __name__ == "__main__":
    main()
