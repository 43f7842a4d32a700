"""What a message says, in phrases that a reply can use."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from evenhand.arguments.drafts.english import EnglishWording
from evenhand.arguments.drafts.groups import GroupNames, Target
from evenhand.arguments.drafts.lexis import ends_in_people
from evenhand.arguments.drafts.phrasebook import Theme, cue, phrasebook
from evenhand.arguments.drafts.spanish import SpanishWording
from evenhand.arguments.drafts.tidying import cue_words, part_words
from evenhand.arguments.records import Argument, Language
from evenhand.language.identities import Identities
from evenhand.language.reading import Reading
from evenhand.text.span import Span


@dataclass(frozen=True)
class Gist:
    # What fills a wording's slots. One that could not be filled cleanly is absent.
    slots: Mapping[str, str]
    # For each move, the themes whose closings suit it, best first.
    themes: Mapping[str, Sequence[Theme | None]]

    @property
    def has_charge(self) -> bool:
        """Whether the property could be read as something that is said of the group."""
        return "predicate" in self.slots or any(self.themes["break-link"])


def _slot(theme: Theme | None, name: str) -> str | None:
    return theme.slots.get(name) if theme else None


def _figure(justification: str, language: Language) -> str | None:
    found = cue("figure", language).findall(justification.lower())
    # "100%" is more often agreement than a statistic.
    figures = [figure.strip(".,") for figure in found if not figure.startswith("100%")]
    spaced = (re.sub(r"(?<=\d)(?=[mbt]r?illion)", " ", f).replace(" %", "%") for f in figures)
    return next(spaced, None)


class GistReader:
    def __init__(self, read: Callable[[Span], Reading], identities: Identities) -> None:
        self.names = GroupNames(identities)
        self._english = EnglishWording(read, self.names)
        self._spanish = SpanishWording(self.names)

    def _collective(self, text: str, argument: Argument, language: Language) -> Target | None:
        """The marked collective. A predicted one that no list knows must be the only group."""
        pieces = argument.components.collective
        collective = part_words(pieces[:1], text)
        if named := self.names.of_collective(collective, language):
            return named
        name = self.names.unlisted(collective) if language == "en" else None
        if name is None or name == "people":
            return None
        is_given = pieces[0].confidence is None
        is_alone = ends_in_people(name) and not self.names.of_message(cue_words(text), language)
        return Target(name, "other") if is_given or is_alone else None

    def _own_words(
        self, text: str, argument: Argument, language: Language, group: str | None
    ) -> dict[str, str | None]:
        wording = self._english if language == "en" else self._spanish
        parts = argument.components
        proposes = argument.justification_type == "policy"
        claim = wording.statement(text, parts.justification, group, is_policy=proposes)
        # A principle such as "we must protect children" has no opposite worth proposing.
        if proposes and claim and not any(self.names.namings(claim.split(), language)):
            claim = None
        # No source could show that something ought to be done, and a fact has no opposite course.
        is_duty = bool(claim and cue("duty", language).search(claim))
        if argument.justification_type == ("fact" if is_duty else "policy"):
            claim = None
        demands = argument.conclusion_type == "policy"
        predicate = None
        if group and len(parts.property) == 1:
            predicate = wording.predicate(text, parts.collective[0], parts.property[0], group)
        # A justification that is too long or too messy to repeat still holds this much.
        is_inside = any(p.overlaps(own) for p in parts.property for own in parts.justification)
        if predicate and is_inside and not proposes:
            claim = claim or f"{group} {predicate}"
        return {
            "claim": claim,
            "verdict": wording.statement(text, parts.conclusion, group, is_policy=demands),
            "predicate": predicate,
            "figure": _figure(" ".join(piece.text for piece in parts.justification), language),
        }

    def read(self, text: str, argument: Argument, language: Language, *, quote: bool) -> Gist:
        """Without `quote`, none of the message's own sentences is used."""
        book, parts = phrasebook(language), argument.components
        marked = self._collective(text, argument, language)
        target = marked or self.names.of_message(cue_words(text), language)
        group = target.name if target else None
        justification = part_words(parts.justification, text)
        message, collective = cue_words(text), part_words(parts.collective[:1], text)
        # A group's own name, such as "people on benefits", is no charge against it.
        if collective and not any(p.overlaps(parts.collective[0]) for p in parts.property):
            justification, message = (
                re.sub(rf"\b{re.escape(collective)}\b", "them", w) for w in (justification, message)
            )
        pinned = book.charge_in(part_words(parts.property, text))
        charge = book.sole_charge_in(justification) or pinned
        has_slogan = any("#" in piece.text for piece in parts.conclusion)
        demand = None
        if has_slogan or argument.conclusion_type == "policy":
            demand = book.demand_in(part_words(parts.conclusion, text))
        proposal = book.demand_in(justification)
        is_one_case = charge is not None and len(charge.cues) > 1
        slots = {
            "group": group,
            "trait": book.traits[target.category if target else "other"],
            "topic": _slot(charge, "topic"),
            "concern": _slot(charge or book.sole_charge_in(message), "topic"),
            "call": _slot(demand if argument.argumentative else book.demand_in(message), "demand"),
            "blame": _slot(pinned, "blame"),
            "demand": _slot(demand, "demand"),
            "proposal": _slot(proposal, "demand"),
        }
        if quote and argument.argumentative:
            # Only a marked collective is put into the message's own words: "they" may be anyone.
            slots |= self._own_words(text, argument, language, group if marked else None)
        themes = {
            "deny-support": (charge, demand),
            "break-link": (charge if is_one_case else None, pinned),
            "ask-for-sources": (charge,),
            "propose-opposite": (proposal,),
        }
        return Gist({name: words for name, words in slots.items() if words}, themes)
