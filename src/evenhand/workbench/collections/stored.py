"""Documents and reports, to and from the text in which the database holds them."""

import json
import re
from typing import TYPE_CHECKING, Any

from evenhand.text.document import Document
from evenhand.text.records import to_plain

if TYPE_CHECKING:
    from evenhand.workbench.collections.models import Content

VERSION = 1

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """As long as the text, without what a database or a page cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def dump_document(document: Document) -> str:
    return json.dumps({"version": VERSION, **to_plain(document)})


def load_document(content: "Content") -> Document:
    fields = json.loads(content.document)
    del fields["version"]
    fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
    return Document(**fields)


def load_report(content: "Content") -> dict[str, Any] | None:
    """It stays plain JSON, so that a later release can read a report that lacks its new keys."""
    return json.loads(content.report) if content.report else None
