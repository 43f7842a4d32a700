"""Wordings from a chat endpoint, guided by the parts and the strategies."""

from typing import TYPE_CHECKING, Any

from evenhand.arguments.drafts.plan import Plan
from evenhand.arguments.records import PARTS, Argument, Language

if TYPE_CHECKING:
    from evenhand.inference.chat import ChatClient

_USUAL_LENGTH = 280
_LANGUAGES = {"en": "English", "es": "Spanish"}
_GUIDANCE = {
    "deny-support": "deny that the justification supports the conclusion",
    "break-link": "break the link between the collective and the property pinned on it",
    "ask-for-sources": "ask for the source of what the justification states as fact",
    "show-opinion": "show that the justification is an opinion, and that others are open",
    "propose-opposite": "propose the opposite of what the justification calls for",
    "free": "invite empathy, or ask an open question",
    "address-onlookers": "speak to the onlookers and those targeted, not to the author",
}
_INSTRUCTIONS = """\
You help a moderator answer a hateful message. You are given it, and the parts of its argument. \
For each key below, write {count} different replies in {language}, each of one or two plain \
sentences and at most {length} characters, that answer this message in particular:
{strategies}
Be calm and civil. Give no fact, figure or study. Repeat no slur, insult, handle, link or hashtag. \
Call the group by its neutral name. Never state the message's claim as true, or agree with it. \
Make no generalisation about any group."""
_GRAVE = (
    " The message may dehumanise people or deny an atrocity: do not debate that, quote it, or ask "
    "for sources or evidence."
)


def ask_for_wordings(
    client: "ChatClient",
    text: str,
    argument: Argument,
    plan: Plan,
    *,
    language: Language,
    group: str | None,
    count: int,
    max_length: int | None,
) -> dict[str, list[str]]:
    """The model's wordings for each type of draft, unguarded, from one request."""
    strategies = [strategy for strategy, _ in plan.moves]
    instructions = _INSTRUCTIONS.format(
        count=count,
        language=_LANGUAGES[language],
        length=min(max_length or _USUAL_LENGTH, _USUAL_LENGTH),
        strategies="\n".join(f"- {s.type}: {_GUIDANCE[s.name]}." for s in strategies),
    )
    data = {
        "message": text,
        **{part: [piece.text for piece in argument.components[part]] for part in PARTS},
        "justification_type": argument.justification_type,
        "conclusion_type": argument.conclusion_type,
        "neutral_name": group,
    }
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {s.type: {"type": "array", "items": {"type": "string"}} for s in strategies},
        "required": [strategy.type for strategy in strategies],
        "additionalProperties": False,
    }
    answer = client.ask(instructions + (_GRAVE if plan.is_grave else ""), data, schema)
    return {
        s.type: list(dict.fromkeys(" ".join(one.split()) for one in answer[s.type][:count]))
        for s in strategies
    }
