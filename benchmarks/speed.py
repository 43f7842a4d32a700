"""Speed and memory of `evenhand check`, beside the bare network in PyTorch.

Usage: python benchmarks/speed.py --data FOLDER [throughput] [startup] [memory] [profile]
"""

import argparse
import cProfile
import csv
import pstats
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.checker.sentence import SentenceChecker
from evenhand.inference.backbones import ROBERTA
from evenhand.inference.store import ModelStore
from evenhand.inference.workers import worker_count
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.training.public_data import PublicData

SENTENCES = 300
ROUNDS = 3
COMMAND = [sys.executable, "-m", "evenhand"]
HEADLINE = "Mayor slams so-called experts over disastrous harbour plan"
WORDING = frozenset({"wording"})


def news(data, count):
    """Distinct sentences of whole articles, so that findings are as common as in real use."""
    texts = dict.fromkeys(row["text"] for row in data.rows("basil/sentences"))
    return list(texts)[:count]


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bare_network(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(worker_count())
    tokenizer = AutoTokenizer.from_pretrained(ROBERTA.repository, revision=ROBERTA.revision)
    model = AutoModel.from_pretrained(
        ROBERTA.repository, revision=ROBERTA.revision, add_pooling_layer=False
    )
    ordered = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))

    @torch.inference_mode()
    def run():
        for at in range(0, len(ordered), 32):
            model(**tokenizer(ordered[at : at + 32], padding=True, return_tensors="pt"))

    return run


def throughput(data):
    texts, models = news(data, SENTENCES), LoadedModels(ModelStore())

    def checking(**options):
        checker = Checker(models, CheckOptions(**options))
        return lambda: list(checker.check_all(map(Document, texts)))

    runs = {
        "PyTorch fp32, batches of 32 sorted by length": bare_network(texts),
        "wording": checking(analyses=WORDING, suggestions=False),
        "wording with suggestions": checking(analyses=WORDING),
        "wording and stereotypes": checking(analyses=WORDING | {"stereotypes"}, suggestions=False),
    }
    # Rounds are interleaved, so that a noisy moment does not fall on one side.
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(ROUNDS)]
    times = {name: statistics.median(r[name] for r in rounds) for name in runs}
    baseline = next(iter(times.values()))
    for name, taken in times.items():
        print(
            f"{len(texts) / taken:6.1f} sentences a second, {baseline / taken:4.1f} times: {name}"
        )


def startup(data):
    for arguments in (["--help"], ["check", "--text", HEADLINE]):
        run = partial(subprocess.run, [*COMMAND, *arguments], check=True, capture_output=True)
        print(f"{statistics.median(seconds(run) for _ in range(5)):.2f} s: evenhand {arguments[0]}")


def memory(data):
    """Peak memory on Linux as rows go by. Each is five words of news, to keep the run short."""
    words = [word for row in data.rows("anno-lexical/train") for word in row["text"].split()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            # A few rows more, so that the process still lives at the last reading.
            rows = ([n, " ".join(words[5 * n : 5 * n + 5])] for n in range(100_200))
            csv.writer(file).writerows([["id", "text"], *rows])
        command = [*COMMAND, "check", path, "--format", "jsonl"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for count, _ in enumerate(process.stdout, 1):
                if count % 10_000 == 0:
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
                    print(f"{count:,} rows: peak {peak:.0f} MB", flush=True)


def profile(data):
    """Loading, analysis and output on one thread, since the profiler sees only one."""
    passages = [Passage(Document(text)) for text in news(data, SENTENCES)]
    with cProfile.Profile() as profiler:
        checker = SentenceChecker(LoadedModels(ModelStore()), CheckOptions(), ())
        for passage in passages:
            for sentence in passage.sentences:
                checker.check(passage, sentence)
    pstats.Stats(profiler).sort_stats("cumulative").print_stats("evenhand|onnxruntime", 25)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (startup, memory, throughput, profile)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("parts", nargs="*", default=["startup", "throughput"])
    arguments = parser.parse_args()
    for name, part in parts.items():
        if name in arguments.parts:
            part(PublicData(arguments.data))
