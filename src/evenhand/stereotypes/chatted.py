"""Candidate stereotypes from a chat endpoint."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from evenhand.inference.chat_errors import ChatError
from evenhand.stereotypes.candidates import Candidate, Proposal, Proposer

if TYPE_CHECKING:
    from evenhand.inference.chat import ChatClient

MOST_CANDIDATES = 6
WARNING = "The chat endpoint gave no usable answer, so only local stereotypes were considered."

# A server's errors can differ every time, by a request number or a count of tokens.
_MOST_CAUSES = 5
_LOG = logging.getLogger("evenhand")

_INSTRUCTIONS = f"""\
You help an editor notice stereotypes. List up to {MOST_CANDIDATES} stereotypes about a social \
group that the sentence relies on, likeliest first. List none if it only mentions a group, or \
reports or refutes a stereotype. For each, give in English:
- group: the group's plain, neutral name, such as "older people";
- statement: the stereotype as one short clause that starts with the group, such as "older people \
cannot learn new skills";
- concept: its theme in one to three words, such as "incompetence".
Use no slurs, quotation marks or full stops."""

_FIELDS = ("group", "statement", "concept")
_SCHEMA = {
    "type": "object",
    "properties": {
        "stereotypes": {
            "type": "array",
            "maxItems": MOST_CANDIDATES,
            "items": {
                "type": "object",
                "properties": {name: {"type": "string"} for name in _FIELDS},
                "required": list(_FIELDS),
                "additionalProperties": False,
            },
        }
    },
    "required": ["stereotypes"],
    "additionalProperties": False,
}


def chat_proposer(
    client: "ChatClient", *, notify: Callable[[str], None] = _LOG.warning
) -> Proposer:
    """A failure puts the same sentence in every report. `notify` hears each cause once."""
    causes: set[str] = set()
    lock = threading.Lock()

    def propose(sentence: str) -> Proposal:
        try:
            answer = client.ask(_INSTRUCTIONS, {"sentence": sentence}, _SCHEMA)
        except ChatError as error:
            with lock:
                if (cause := str(error)) not in causes and len(causes) < _MOST_CAUSES:
                    causes.add(cause)
                    notify(cause)
            return Proposal(warning=WARNING)
        return Proposal([_candidate(found) for found in answer["stereotypes"]])

    return propose


def _candidate(found: dict[str, str]) -> Candidate:
    # Models end a clause with a full stop whatever they are told, and it is shown mid-sentence.
    group, statement, concept = (" ".join(found[name].split()).rstrip(".") for name in _FIELDS)
    return Candidate(group, statement, concept, source="chat")
