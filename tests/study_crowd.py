"""Many annotators at once on a real server, each retrying a save as the page does."""

import http.client
import json
import secrets
import subprocess
import sys
import threading
import time
from collections import Counter

_ENROL = """
import json, sys
from pathlib import Path
from evenhand.workbench.startup import start
start(Path(sys.argv[1]))
from django.test import Client
from django.utils import timezone
from evenhand.workbench.accounts.people import create_account
from evenhand.workbench.studies.creation import find_study
seats = []
for number in range(int(sys.argv[3])):
    user, client = create_account(f"{sys.argv[2]}{number}", None, restricted=True), Client()
    members = find_study(sys.argv[2]).members
    member = members.create(user=user, name=user.username, consented=timezone.now())
    client.force_login(user)
    seats.append([member.name, member.pseudonym, client.cookies["evenhand_session"].value])
print(json.dumps(seats))
"""
_CSRF = "c" * 32


class Worker:
    def __init__(self, server, study, name, seat, session):
        self.server, self.study, self.name, self.seat = server, study, name, seat
        self.headers = {
            "Cookie": f"evenhand_session={session}; evenhand_csrf={_CSRF}",
            "X-CSRFToken": _CSRF,
            "Content-Type": "application/json",
        }
        self.connection = self.screen = None
        # By position, each answer that the server acknowledged.
        self.acknowledged = {}
        self.retries, self.seconds = 0, []

    def post(self, route, body):
        deadline = time.monotonic() + 600
        while True:
            try:
                self.connection = self.connection or http.client.HTTPConnection(
                    "127.0.0.1", self.server.port, timeout=120
                )
                path = f"/studies/{self.study}/{route}/"
                self.connection.request("POST", path, json.dumps(body).encode(), self.headers)
                response = self.connection.getresponse()
                content = response.read()
            except (OSError, http.client.HTTPException):
                assert time.monotonic() < deadline, "the server did not come back"
                self.connection.close()
                self.connection = None
                self.retries += 1
                time.sleep(0.5)
            else:
                assert response.status == 200, content
                return json.loads(content)

    def step(self):
        """Answers one item. False when there is none."""
        self.screen = self.screen or self.post("next", {})
        if self.screen["state"] != "item":
            return False
        position, answers = self.screen["position"], {"toxicity": secrets.randbelow(10) + 1}
        body = {"seat": self.seat, "key": secrets.token_hex(8), "position": position}
        started = time.perf_counter()
        self.screen = self.post("save", body | {"revision": 0, "answers": answers})
        self.seconds.append(time.perf_counter() - started)
        self.acknowledged[position] = answers
        return True

    def leave(self):
        if self.connection:
            self.connection.close()


def make_study(server, folder, name, *, plain, pairs, gold, settings=""):
    rows = ["id,text,pair,group,gold"]
    rows += [f"p{n},An ordinary comment with the number {n} in it.,,," for n in range(plain)]
    rows += [
        f"t{n}{g},Comment {n} on {g}.,t{n},{g}," for n in range(pairs) for g in ("men", "women")
    ]
    rows += [f"g{n},A comment whose answer is known: {n}.,,,2" for n in range(gold)]
    (folder / "items.csv").write_text("\n".join(rows))
    toml = f'name = "{name}"\ntemplate = "toxicity"\nitems = "items.csv"\n{settings}'
    (folder / "crowd.toml").write_text(toml)
    started = time.perf_counter()
    server.run("study", "create", folder / "crowd.toml")
    seconds = time.perf_counter() - started
    server.run("study", "open", name)
    return seconds


def enrol(server, study, people):
    command = [sys.executable, "-c", _ENROL, str(server.workspace), study, str(people)]
    printed = subprocess.run(command, env=server.env, stdout=subprocess.PIPE, check=True).stdout
    return [Worker(server, study, *seat) for seat in json.loads(printed)]


def work_through_a_crash(server, workers, *, kill_after):
    """Everybody works until nothing is left, and the server is killed after so many saves."""
    errors, due = [], threading.Event()

    def work(worker):
        try:
            while worker.step():
                if sum(len(one.acknowledged) for one in workers) >= kill_after:
                    due.set()
        except Exception as error:
            errors.append(error)
            due.set()
        finally:
            worker.leave()

    threads = [threading.Thread(target=work, args=[worker], daemon=True) for worker in workers]
    for thread in threads:
        thread.start()
    assert due.wait(1200)
    server.kill()
    server.start()
    for thread in threads:
        thread.join()
    assert not errors, errors[0]


def tally(server, workers, folder, *, wanted):
    """Sets what the annotators were told against what was stored."""
    server.run(
        "study", "export", workers[0].study, "--contents", "history", "-o", folder / "history.jsonl"
    )
    saves = [json.loads(line) for line in (folder / "history.jsonl").read_text().splitlines()]
    stored = {(save["annotator"], save["position"]): save["answers"] for save in saves}
    told = {(one.name, at): given for one in workers for at, given in one.acknowledged.items()}
    by_item = Counter(save["item"] for save in saves if not save["item"].startswith("g"))
    by_person = Counter((save["annotator"], save["item"]) for save in saves)
    return {
        "acknowledged": len(told),
        "lost": sum(stored.get(key) != answers for key, answers in told.items()),
        "doubled": len(saves) - len(by_person),
        "unacknowledged": len(stored.keys() - told.keys()),
        "over-assigned": sum(count > wanted for count in by_item.values()),
        "items finished": sum(count == wanted for count in by_item.values()),
        "retried": sum(one.retries > 0 for one in workers),
    }
