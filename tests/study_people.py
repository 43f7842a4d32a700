"""Studies, and people who label them through the same routes as the page."""

import secrets

from django.test import Client
from django.utils import timezone

from evenhand.formats.annotations.records import Dataset, Item
from evenhand.workbench.accounts.models import User
from evenhand.workbench.studies.creation import create_study, open_study
from evenhand.workbench.studies.models import Member, Study
from evenhand.workbench.studies.spec import spec_from

RATING = {"toxicity": 5}


def items(plain=0, pairs=0, gold=0):
    """Each text says what it is, so that a test can know what the annotator must not."""
    return [
        *(Item(f"p{n}", f"plain {n}") for n in range(plain)),
        *(
            Item(f"t{n}{group}", f"pair {n} {group}", pair=f"t{n}", group=group)
            for n in range(pairs)
            for group in ("men", "women")
        ),
        *(Item(f"g{n}", f"gold {n}", {"gold": "2"}) for n in range(gold)),
    ]


def make_study(members, *, name="s", opened=True, **settings):
    owner = User.objects.get_or_create(username="lead")[0]
    spec = spec_from({"name": name, "template": "toxicity", **settings}, "test")
    study = create_study(spec, owner, Dataset((), tuple(members)))
    if opened:
        open_study(study)
    return Study.objects.get(pk=study.pk)


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def lead():
    return client_of(User.objects.get(username="lead"))


class Annotator:
    def __init__(self, study, name, role="annotator", client=None):
        self.base = f"/studies/{study.name}"
        if client is None:
            user = User.objects.get_or_create(username=name, restricted=True)[0]
            Member.objects.create(
                study=study, user=user, name=name, role=role, consented=timezone.now()
            )
            client = client_of(user)
        self.client = client
        self.member = study.members.get(name=name)
        self.screen = None

    def post(self, route, body):
        return self.client.post(f"{self.base}/{route}/", body, content_type="application/json")

    def look(self, position=None):
        self.screen = self.post("next", {"position": position}).json()
        return self.screen

    def submission(self, answers=RATING, **changes):
        screen = self.screen or self.look()
        return {
            "seat": self.member.pseudonym,
            "key": secrets.token_hex(8),
            "position": screen["position"],
            "revision": screen["revision"],
            "answers": answers,
            **changes,
        }

    def answer(self, answers=RATING, **changes):
        response = self.post("save", self.submission(answers, **changes))
        assert response.status_code == 200, response.content
        self.screen = response.json()
        return self.screen

    def work(self, rate=lambda text: RATING, most=10_000):
        """The screens that were answered."""
        seen = []
        self.look()
        while self.screen["state"] == "item" and len(seen) < most:
            seen.append(self.screen)
            self.answer(rate(self.screen["text"]))
        return seen

    def abandon(self):
        Member.objects.filter(pk=self.member.pk).update(expires=timezone.now())
