"""Checks import, export and the ML backend against a Label Studio that is already running.

    LABEL_STUDIO_TOKEN=... python benchmarks/label_studio.py http://127.0.0.1:8080 \
        http://127.0.0.1:8000/label-studio

The token is a legacy API token. If the workbench has accounts, put one of its tokens in
EVENHAND_TOKEN. The script makes two projects and deletes them.
"""

import argparse
import json
import os
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import evenhand
from evenhand.api_counter import counter
from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.options import Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
    Relation,
    Suggestion,
)

TEXT = "😡 Close the gate because they cost too much,\r\nand keep it shut."
CONCLUSION = MarkedSpan(((2, 16), (50, 62)), "conclusion", (("type", "policy"),), "In two pieces.")
REASON = MarkedSpan(((25, 43),), "justification")
ANSWERS = {
    "parts": (CONCLUSION, MarkedSpan(((25, 29),), "collective"), REASON),
    "toxicity": 7,
    "lean": -0.5,
    "hateful": "yes",
    "harms": ("insult", "exclusion"),
    "reply": "Which costs do you mean?",
}
DATASET = Dataset(
    (
        Question("parts", Kind.SPANS),
        Question("toxicity", Kind.RATING, low=1, high=10),
        Question("lean", Kind.RATING, low=-1, high=1),
        Question("hateful", Kind.CHOICE, ("yes", "no")),
        Question("harms", Kind.CHOICES),
        Question("reply", Kind.TEXT),
    ),
    (
        Item(
            "17a",
            TEXT,
            {"outlet": "Café Post"},
            "17",
            "tenants",
            (
                Judgement("ana", ANSWERS, seconds=4.5, relations=(Relation(REASON, CONCLUSION),)),
                Judgement("ben", {"parts": (), "hateful": "no", "harms": ()}),
                Judgement("cy", skipped=True),
            ),
            (Suggestion("v1", {"parts": (REASON,), "toxicity": 5}, 0.5),),
        ),
        Item("18", "Nobody has judged this."),
    ),
)
HEADLINE = "😡😡 Critics slammed the disastrous plan of the corrupt regime."
MESSAGE = "Send the migrants back because they steal our jobs."
PROJECT = """<View>
  <Labels name="marks" toName="shown">
    <Label value="Slanted" predicted_values="loaded"/>{parts}
  </Labels>
  <Text name="shown" value="$body"/>
</View>"""
PARTS = ("justification", "conclusion", "collective", "property", "pivot")


class LabelStudio:
    def __init__(self, url, token):
        self.url, self.token = url.rstrip("/"), token

    def call(self, method, path, body=None):
        headers = {"Authorization": f"Token {self.token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        try:
            with urlopen(Request(f"{self.url}/api/{path}", data, headers, method=method)) as answer:
                return json.loads(answer.read() or "null")
        except HTTPError as error:
            sys.exit(f"{method} {path}: {error.code} {error.read().decode()[:2000]}")

    @contextmanager
    def project(self, config, tasks):
        body = {"title": "Evenhand check", "label_config": config}
        number = self.call("POST", "projects", body)["id"]
        try:
            self.call("POST", f"projects/{number}/import", tasks)
            yield number
        finally:
            self.call("DELETE", f"projects/{number}")

    def export(self, number):
        tasks = self.call("GET", f"projects/{number}/export?download_all_tasks=true")
        # The export gives predictions by number only.
        found = self.call("GET", f"predictions?project={number}")
        for task in tasks:
            task["predictions"] = [one for one in found if one["task"] == task["id"]]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "export.json")
            path.write_text(json.dumps(tasks), encoding="utf-8")
            return exchange.read(str(path)).dataset


def comparable(item):
    """Label Studio dates each annotation by its import."""
    judgements = {one.annotator: replace(one, time=None) for one in item.judgements}
    return replace(item, judgements=judgements)


def check_round_trip(studio):
    files, _ = exchange.render(DATASET, Format.LABEL_STUDIO)
    with studio.project(files["label_config.xml"], json.loads(files["tasks.json"])) as number:
        back = {item.id: comparable(item) for item in studio.export(number).items}
    yield "import and export", back, {item.id: comparable(item) for item in DATASET.items}


def check_backend(studio, url):
    config = PROJECT.format(parts="".join(f'<Label value="{part}"/>' for part in PARTS))
    tasks = [{"data": {"body": text}} for text in (HEADLINE, MESSAGE)]
    with studio.project(config, tasks) as number:
        backend = {"project": number, "url": url, "title": "Evenhand"}
        if token := os.environ.get("EVENHAND_TOKEN"):
            backend |= {"auth_method": "BASIC_AUTH", "basic_auth_user": "token"}
            backend |= {"basic_auth_pass": token}
        yield "backend connects", studio.call("POST", "ml", backend)["readable_state"], "Connected"
        action = f"dm/actions?id=retrieve_tasks_predictions&project={number}"
        studio.call("POST", action, {"selectedItems": {"all": True, "excluded": []}})
        stored = {
            item.text: {
                (*span.pieces[0], span.label)
                for one in item.suggestions
                for span in one.answers.get("marks", ())
            }
            for item in studio.export(number).items
        }
    findings = evenhand.check(HEADLINE, only=["wording"]).findings
    loaded = {one for one in stored[HEADLINE] if one[2] == "Slanted"}
    yield "loaded wording", loaded, {(one.start, one.end, "Slanted") for one in findings}
    parts = counter(MESSAGE, insist=True, chat_url="").to_dict()["components"]
    expected = {(one["start"], one["end"], part) for part in PARTS for one in parts[part]}
    yield "argument parts", {one for one in stored[MESSAGE] if one[2] in PARTS}, expected


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("address", help="Label Studio's")
    parser.add_argument("backend", nargs="?", help="the workbench's, ending in /label-studio")
    arguments = parser.parse_args()
    if not (token := os.environ.get("LABEL_STUDIO_TOKEN")):
        parser.error("set LABEL_STUDIO_TOKEN")
    studio = LabelStudio(arguments.address, token)
    print("Label Studio", studio.call("GET", "version")["release"])
    checks = list(check_round_trip(studio))
    if arguments.backend:
        checks += check_backend(studio, arguments.backend)
    failures = 0
    for name, found, expected in checks:
        is_right = bool(expected) and found == expected
        failures += not is_right
        print(f"{name}: " + ("ok" if is_right else f"FAILED\n  {found}\nis not\n  {expected}"))
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
