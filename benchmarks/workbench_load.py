"""Puts a real server under load: many clients, kills during a job, and a large collection.

python benchmarks/workbench_load.py clients|kills|pages
"""

import argparse
import json
import os
import random
import re
import sqlite3
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import numpy as np
import psutil
import requests

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from live_server import Server, until  # noqa: E402

EXAMPLE = ROOT / "src/evenhand/workbench/collections/example.jsonl"
SENTENCES = [
    sentence
    for line in EXAMPLE.read_text(encoding="utf-8").splitlines()
    for sentence in re.split(r"(?<=\.)\s+", json.loads(line)["text"])
]
# The command as usual, but it logs each network that it loads.
COUNTING = """
import sys, onnxruntime
load = onnxruntime.InferenceSession.__init__
def counted(self, model, *arguments, **options):
    print("loaded", *str(model).split("/")[-2:], file=sys.stderr, flush=True)
    load(self, model, *arguments, **options)
onnxruntime.InferenceSession.__init__ = counted
from evenhand.cli.main import main
main()
"""


class CountingServer(Server):
    entry = ("-c", COUNTING)


def text_of(seed, sentences):
    """Each sentence is new, so that no cache can answer it."""
    chosen = random.Random(seed).choices(SENTENCES, k=sentences)
    return " ".join(
        f"On day {seed * 100 + at}, {one[0].lower()}{one[1:]}" for at, one in enumerate(chosen)
    )


def upload(server, texts):
    made = requests.post(f"{server.url}/api/v1/collections", json={"name": "Load"}).json()
    url = f"{server.url}/api/v1/collections/{made['number']}"
    rows = "\n".join(json.dumps({"id": n, "text": text}) for n, text in enumerate(texts))
    requests.post(f"{url}/files", files={"files": ("rows.jsonl", rows)}).raise_for_status()
    return url


def sql(server, statement, *values):
    with closing(sqlite3.connect(server.workspace / "evenhand.sqlite3", timeout=60)) as db, db:
        return db.execute(statement, values).fetchall()


def timed(server, send, times):
    """The server's processor time changes little with other load. It includes any job's."""
    process, taken = psutil.Process(server.process.pid), []
    before = sum(process.cpu_times()[:2])
    for _ in range(times):
        # A person pauses, and a job takes the cores back meanwhile.
        time.sleep(0.1)
        start = time.perf_counter()
        send().raise_for_status()
        taken.append(1000 * (time.perf_counter() - start))
    used = 1000 * (sum(process.cpu_times()[:2]) - before) / times
    median, slow = np.percentile(taken, (50, 95))
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, processor {used:.0f} ms"


def clients(server, options):
    """The clients arrive before the models are loaded, and so race to load them."""
    seeds, statuses, stop = count(), Counter(), Event()

    def client():
        with requests.Session() as session:
            while not stop.is_set():
                body = {"text": text_of(next(seeds), 3)}
                yield session.post(f"{server.url}/api/v1/check", json=body).status_code

    with ThreadPoolExecutor(options.clients) as pool:
        futures = [pool.submit(list, client()) for _ in range(options.clients)]
        memory = []
        for _ in range(6):
            time.sleep(options.seconds / 6)
            memory.append(psutil.Process(server.process.pid).memory_info().rss // 10**6)
        stop.set()
    for future in futures:
        statuses.update(future.result())
    print(f"{options.clients} clients for {options.seconds} s; statuses: {dict(statuses)}")
    print(f"MB resident after each sixth: {memory}")
    print(f"Networks: {dict(Counter(re.findall('loaded (.*)', server.log.read_text())))}")


def kills(server, options):
    """A trigger counts each saved report, and a client comments throughout."""
    sql(server, "CREATE TABLE saves (entry)")
    sql(
        server,
        "CREATE TRIGGER saving AFTER UPDATE OF report ON collections_content "
        "BEGIN INSERT INTO saves VALUES (new.entry_id); END",
    )
    texts = [text_of(seed, 1) for seed in range(options.documents or 1000)]
    url = upload(server, texts)
    first = until(lambda: requests.get(f"{url}/documents").json()["documents"])[0]["number"]
    stop = Event()

    def comment():
        for number in count():
            if stop.wait(0.5):
                return
            body = {"kind": "comment", "value": str(number)}
            try:
                if requests.post(f"{url}/documents/{first}/annotations", json=body).ok:
                    yield str(number)
            except requests.RequestException:
                pass

    with ThreadPoolExecutor(1) as pool:
        comments = pool.submit(list, comment())
        try:
            for share in (0, 0.3, 0.6):
                least = share * len(texts)
                until(lambda: requests.get(url).json()["checked"] >= least)  # noqa: B023
                status = requests.get(url).json()
                server.kill()
                print("Killed while {state}: {checked} checked of {documents}".format(**status))
                server.start()
            until(lambda: requests.get(url).json()["state"] == "done", seconds=3600)
        finally:
            stop.set()
    records = [json.loads(line) for line in requests.get(f"{url}/export").iter_lines()]
    saves = Counter(entry for (entry,) in sql(server, "SELECT entry FROM saves"))
    kept = Counter(one["value"] for one in records[0]["annotations"])
    print(f"Documents as uploaded, in order: {[record['text'] for record in records] == texts}")
    print(f"Checked once: {sum(saves[r['number']] == 1 for r in records)} of {len(texts)}")
    acknowledged = comments.result()
    print(
        f"Comments kept once: {sum(kept[one] == 1 for one in acknowledged)} of {len(acknowledged)}"
    )


def pages(server, options):
    """Checking them all would take long, so the texts repeat and their reports are copied."""
    distinct, total = 8, options.documents or 10_000
    texts = [text_of(seed, 30) for seed in range(distinct)]
    start = time.perf_counter()
    url = upload(server, [texts[number % distinct] for number in range(total)])
    until(lambda: requests.get(url).json()["state"] == "checking")
    print(f"Read {total:,} documents of about {len(texts[0].split())} words", end=" ")
    print(f"in {time.perf_counter() - start:.0f} s")
    until(lambda: requests.get(url).json()["checked"] >= distinct)
    site, seeds = url.replace("/api/v1", ""), count(1000)

    def check():
        body = {"text": text_of(next(seeds), 1), "only": ["wording", "stereotypes"]}
        return requests.post(f"{server.url}/api/v1/check", json=body)

    print("While the job runs")
    print(f"  a check of one sentence: {timed(server, check, 30)}")
    print(f"  the first page: {timed(server, lambda: requests.get(f'{site}/'), 20)}")
    requests.post(f"{url}/cancel")
    for table, key, columns in (
        ("collections_content", "entry_id", "report"),
        ("collections_entry", "id", "state, findings, stereotypes, rate, types, slant"),
    ):
        source = f"SELECT {columns} FROM {table} AS a WHERE a.{key} = ({table}.{key} - 1) % ? + 1"
        sql(server, f"UPDATE {table} SET ({columns}) = ({source})", distinct)
    sql(server, "PRAGMA wal_checkpoint(TRUNCATE)")
    print("With every report stored")
    print(f"  a check of one sentence: {timed(server, check, 30)}")
    for name, address in {
        "the list of collections": f"{server.url}/collections/",
        "the first page": f"{site}/",
        "the last page, sorted": f"{site}/?sort=-rate&page={total // 50}",
        "three filters": f"{site}/?show=unannotated&type=negative&slant=unclear",
        "a search that most match": f"{site}/?q=bill+senate&sort=id",
        "a search that none match": f"{site}/?q=zeppelin",
        "a document": f"{site}/documents/{total // 2}/",
        "a document within a search": f"{site}/documents/{total // 2}/?q=zeppelin",
    }.items():
        print(f"  {name}: {timed(server, lambda at=address: requests.get(at), 20)}")


def main():
    parts = {part.__name__: part for part in (clients, kills, pages)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--documents", type=int, help="1,000 for kills and 10,000 for pages.")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        server = CountingServer(Path(folder) / "workspace").start()
        try:
            parts[options.part](server, options)
        finally:
            server.kill()
        print(f"Tracebacks in the log: {server.log.read_text().count('Traceback')}")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
