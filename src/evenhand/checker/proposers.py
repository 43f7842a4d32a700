"""The optional models that propose stereotypes beyond the catalogue."""

from typing import Any

from evenhand.checker.models import describe
from evenhand.inference.models import GENERATOR
from evenhand.inference.store import ModelStore
from evenhand.settings.options import CheckOptions
from evenhand.stereotypes.candidates import Proposer


def load_proposers(
    store: ModelStore, options: CheckOptions
) -> tuple[list[Proposer], dict[str, Any]]:
    """The proposers that were asked for, and their versions for the report."""
    proposers: list[Proposer] = []
    versions: dict[str, Any] = {}
    if "stereotypes" not in options.analyses:
        return proposers, versions
    if options.generate:
        from evenhand.inference.generator import Generator
        from evenhand.stereotypes.generated import generator_proposer

        built = store.fetch(GENERATOR)
        proposers.append(generator_proposer(Generator(built)))
        versions[GENERATOR.name] = describe(built)
    if options.endpoint:
        from evenhand.inference.chat import ChatClient
        from evenhand.stereotypes.chatted import chat_proposer

        client = ChatClient(options.endpoint, store.cache)
        proposers.append(chat_proposer(client, notify=store.notify))
        versions["chat"] = {"url": options.endpoint.url, "model": options.endpoint.model}
    return proposers, versions
