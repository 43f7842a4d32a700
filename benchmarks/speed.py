"""Speed and memory of `evenhand check`, beside the bare network in PyTorch.

Usage: python benchmarks/speed.py --data FOLDER [PART...]

The parts are startup, article, limit and throughput, which run by default, and fast, memory and
profile. benchmarks/peers.py sets Evenhand beside other tools.
"""

import argparse
import cProfile
import csv
import os
import pstats
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from onnx import TensorProto

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.checker.sentence import SentenceChecker
from evenhand.inference.backbones import ROBERTA, TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.graph import GraphWriter
from evenhand.inference.runtime import open_graph
from evenhand.inference.store import ModelStore
from evenhand.inference.workers import worker_count
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.tokens import tokenize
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


def seconds(work, clock=time.perf_counter):
    start = clock()
    work()
    return clock() - start


def bare_network(texts):
    import torch
    from safetensors.torch import load_file
    from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

    torch.set_num_threads(worker_count())
    folder = ModelStore().backbone(ROBERTA)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / TOKENIZER_FILE), pad_token="<pad>"
    )
    config = RobertaConfig(max_position_embeddings=514, type_vocab_size=1, layer_norm_eps=1e-5)
    model = RobertaModel(config, add_pooling_layer=False).eval()
    weights = load_file(folder / WEIGHTS_FILE)
    model.load_state_dict({name: weights[f"roberta.{name}"] for name in model.state_dict()})
    ordered = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))

    @torch.inference_mode()
    def run():
        for at in range(0, len(ordered), 32):
            model(**tokenizer(ordered[at : at + 32], padding=True, return_tensors="pt"))

    return run


def afresh(models, texts, **options):
    """A check of the texts that has no help from the cache of recent sentences."""
    checker = Checker(models, CheckOptions(**options))
    encoder = (models.fast if options.get("fast") else models).reader.encoder

    def run():
        encoder.forget()
        return list(checker.check_all(map(Document, texts)))

    return run


def throughput(data):
    texts, models = news(data, SENTENCES), LoadedModels(ModelStore())

    checking = partial(afresh, models, texts)
    runs = {
        "PyTorch fp32, batches of 32 sorted by length": bare_network(texts),
        "wording": checking(analyses=WORDING, suggestions=False),
        "wording with suggestions": checking(analyses=WORDING),
        "wording and stereotypes": checking(analyses=WORDING | {"stereotypes"}, suggestions=False),
        "--fast": checking(analyses=WORDING, suggestions=False, fast=True),
    }
    # Rounds are interleaved, so that a noisy moment does not fall on one side.
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(ROUNDS)]
    times = {name: statistics.median(r[name] for r in rounds) for name in runs}
    baseline = next(iter(times.values()))
    for name, taken in times.items():
        print(
            f"{len(texts) / taken:6.1f} sentences a second, {baseline / taken:4.1f} times: {name}"
        )


def process(bytecode, *arguments):
    """A whole run, with compiled bytecode as after `pip install`."""
    env = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    return partial(subprocess.run, [*COMMAND, *arguments], check=True, capture_output=True, env=env)


def startup(data):
    with tempfile.TemporaryDirectory() as bytecode:
        for arguments in (["--help"], ["check"], ["check", "--fast"]):
            run = process(bytecode, *arguments, *(["--text", HEADLINE] * ("check" in arguments)))
            run()
            taken = statistics.median(seconds(run) for _ in range(7))
            print(f"{taken:.2f} s: evenhand {' '.join(arguments)}")


def fast(data):
    """Whole processes, wording only, on 2,500 sentences."""
    with tempfile.TemporaryDirectory() as folder:
        path, times = Path(folder, "sentences.txt"), []
        path.write_text("\n".join(news(data, 2500)), encoding="utf-8")
        for options in ([], ["--fast"]):
            check = partial(process, folder, "check", "--only", "wording", *options)
            check("--text", HEADLINE)()
            times.append(seconds(check(path, "--lines", "--format", "jsonl")))
    print(f"{times[0]:.1f} s, and {times[1]:.1f} s with --fast: {times[0] / times[1]:.1f} times")


def article(data):
    """Every analysis, with the models loaded, on the first 800 words of nine articles."""
    models, times = LoadedModels(ModelStore()), []
    texts = [row["content"] for row in data.rows("allsides/test")]
    for text in [text for text in texts if len(text.split()) >= 800][:9]:
        run = afresh(models, [text[: len(text) - len(text.split(maxsplit=800)[-1])]])
        if not times:
            run()
        times.append(seconds(run))
    print(f"{statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f}): an article")


def product_rate(precision):
    """Multiply-adds a second of processor time, on one large product that stays in the cache."""
    random, graph = np.random.default_rng(0), GraphWriter(precision)
    weight, x = (random.normal(size=shape).astype("f4") for shape in ((3072, 768), (512, 768)))
    product = graph.linear("x", weight, np.zeros(len(weight), "f4"))
    session = open_graph(graph.serialise({"x": TensorProto.FLOAT}, [product]))
    run = partial(session.run, None, {"x": x})
    return len(x) * weight.size / min(seconds(run, time.process_time) for _ in range(30))


def limit(data):
    """How much of the processor's int8 rate a whole check of wording reaches, on each core."""
    texts, models, peak = news(data, SENTENCES), LoadedModels(ModelStore()), product_rate("int8")
    print(f"{peak / 1e9:.0f} billion int8 multiply-adds a second on a core", end="; ")
    print(f"{product_rate('float32') / 1e9:.0f} billion in float32")
    networks = [("default", models, 12, 768), ("--fast", models.fast, 6, 384)]
    for name, own, layers, width in networks:
        run = afresh(models, texts, analyses=WORDING, suggestions=False, fast=own.is_fast)
        sentences = (s for text in texts for s in Passage(Document(text)).sentences)
        pieces = sum(len(own.reader.encoder.cutter.cut(tokenize(s.text))[0]) for s in sentences)
        # A layer's four projections hold twelve squares of its width.
        rate = pieces * layers * 12 * width**2 / seconds(run, time.process_time)
        print(f"{rate / peak:.0%} of the int8 rate: {name}")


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
            checker.check_many([(passage, sentence) for sentence in passage.sentences])
    pstats.Stats(profiler).sort_stats("cumulative").print_stats("evenhand|onnxruntime", 25)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (startup, article, limit, throughput, fast, memory, profile)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("parts", nargs="*", default=list(parts)[:4])
    arguments = parser.parse_args()
    for name, part in parts.items():
        if name in arguments.parts:
            part(PublicData(arguments.data))
