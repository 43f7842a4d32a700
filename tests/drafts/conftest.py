import re

import pytest

from evenhand.api_counter import _models
from evenhand.arguments.drafts.drafter import Drafter
from evenhand.arguments.records import PARTS, Analysis, Argument, Components, Piece, Triage
from evenhand.settings.counter import CounterOptions

TAGS = dict(zip("jcgpv", PARTS, strict=True))
TAG = re.compile(r"<(/?)([jcgpv])>")


def marked(message, justification="fact", conclusion="policy", confidence=0.8):
    """The text of "<c>Go</c> <j>...</j>", and its argument."""
    text, opened, parts = TAG.sub("", message), {}, dict.fromkeys(PARTS, ())
    for tag in TAG.finditer(message):
        at, part = len(TAG.sub("", message[: tag.start()])), TAGS[tag[2]]
        if tag[1]:
            parts[part] += (Piece(opened[part], at, text[opened[part] : at], confidence),)
        opened[part] = at
    if not parts["conclusion"]:
        return text, Argument()
    return text, Argument(True, Components(**parts), justification, conclusion)


@pytest.fixture(scope="session")
def kit():
    return _models(None)


@pytest.fixture(scope="session")
def slots(kit):
    """The phrases that are taken from a marked message."""

    def slots(message, language="en", **types):
        return kit.gists.read(*marked(message, **types), language, quote=True).slots

    return slots


@pytest.fixture(scope="session")
def drafts(kit):
    """A marked message's drafts by type, with no tagger in the way."""

    def drafts(message, language="en", justification="fact", signals=(), scores=None, **options):
        text, argument = marked(message, justification, confidence=options.pop("confidence", 0.8))
        triage = Triage("reply", ("hate", *signals), scores or {})
        drafter = Drafter(kit.gists, kit.has_stereotype, CounterOptions(**options))
        found, _ = drafter.draft(text, Analysis(language, triage, argument), language)
        return {draft.type: draft for draft in found}

    return drafts
