"""Times the editor in Chromium, from an edit of a 1,000-word draft to its painted highlights.

Usage: python benchmarks/editor_latency.py --data FOLDER [--edits 60]

The draft is news from BASIL. It is timed alone, and then while a job checks 1,000 documents.
"""

import argparse
import os
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import requests
from playwright.sync_api import expect, sync_playwright
from workbench_load import Server, text_of, upload

from evenhand.text.sentences import split_sentences
from evenhand.training.public_data import PublicData

WORDS = 1000
DOCUMENTS = 1000
INSERTED = ("also", "then", "reportedly", "shameful", "new", "so-called", "recent", "local")
FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
)
# Places the caret, and resolves after the frame in which the next edit's answer is drawn.
WATCH = """(at) => {
  const [draft, status] = ["draft", "status"].map((id) => document.getElementById(id));
  draft.focus();
  draft.setSelectionRange(at, at);
  window.taken = new Promise((resolve) => {
    draft.addEventListener("beforeinput", ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (status.dataset.check !== "done") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      observer.observe(status, { attributeFilter: ["data-check"] });
    }, { once: true });
  });
}"""


def draft_from(data):
    text = ""
    for number, row in enumerate(data.rows("basil/sentences"), 1):
        text += row["text"] + (" " if number % 3 else "\n\n")
        if len(text.split()) >= WORDS:
            break
    return text.strip()


def processor_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def time_edits(server, page, edits, chance):
    """Each edit adds a word to a sentence, so that no answer is remembered."""
    taken, read, used = [], [], []
    for _ in range(edits):
        text = page.input_value("#draft")
        sentence = chance.choice([one for one in split_sentences(text) if " " in one.text])
        at = chance.choice([i for i in range(sentence.start, sentence.end) if text[i] == " "])
        page.evaluate(WATCH, len(text[:at].encode("utf-16-le")) // 2)
        # A writer pauses, and a job takes the cores back meanwhile.
        time.sleep(chance.uniform(0.2, 0.4))
        start = processor_seconds(server)
        with page.expect_response("**/pages/draft") as answer:
            page.keyboard.insert_text(f" {chance.choice(INSERTED)}")
        taken.append(page.evaluate("window.taken"))
        used.append(1000 * (processor_seconds(server) - start))
        read.append(answer.value.json()["read"])
    assert min(read) >= 1
    return (
        f"median {np.median(taken):.0f} ms, 95th percentile {np.percentile(taken, 95):.0f} ms, "
        # Unlike the wait, this hardly grows on a busy machine. It includes a job's share.
        f"the server's processor time {np.median(used):.0f} and {np.percentile(used, 95):.0f} ms, "
        f"{np.mean(read):.2f} sentences read an edit, load {os.getloadavg()[0]:.1f}"
    )


def status_of(collection):
    return requests.get(collection).json()


def measure(server, page, draft, edits):
    chance = random.Random(0)
    page.goto(server.url)
    page.fill("#draft", draft)
    expect(page.locator("#status")).to_have_attribute("data-check", "done", timeout=300_000)
    print(f"{len(draft.split()):,} words, {edits} edits, {os.cpu_count()} cores")
    print("alone:", time_edits(server, page, edits, chance), flush=True)

    collection = upload(server, [text_of(seed, 12) for seed in range(DOCUMENTS)])
    # Its first batch loads the slant model.
    while not (before := status_of(collection)["checked"]):
        time.sleep(1)
    timed = time_edits(server, page, edits, chance)
    after = status_of(collection)
    assert after["state"] == "checking", "the job did not run throughout"
    print(f"during a job, which saved {after['checked'] - before} documents meanwhile:", timed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--edits", type=int, default=60)
    options = parser.parse_args()
    draft = draft_from(PublicData(options.data))
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder) / "workspace").start()
        try:
            program = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
            measure(server, browser.new_page(), draft, options.edits)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
