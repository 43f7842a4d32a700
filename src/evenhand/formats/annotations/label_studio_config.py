"""The XML that tells Label Studio what to show and ask."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evenhand.formats.annotations.questions import all_answers
from evenhand.formats.annotations.records import Dataset, Kind, Question, as_choices, as_spans

# The relation that ties the pieces of one span together, since a region has one piece.
CONTINUES = "continues"

_MOST_STARS = 10
_TAGS = {
    "labels": ("Labels", "Label"),
    "choices": ("Choices", "Choice"),
    "rating": ("Rating", ""),
    "number": ("Number", ""),
    "textarea": ("TextArea", ""),
}


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    # The type of its results.
    kind: str
    # The name of the element that shows the text.
    target: str
    options: tuple[str, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Controls:
    # By the name of the question, or of the attribute of spans, that each stands for.
    questions: Mapping[str, Control]
    attributes: Mapping[str, Control] = field(default_factory=dict)
    relations: tuple[str, ...] = ()
    target: str = "text"


def controls_for(dataset: Dataset) -> Controls:
    kinds = {question.name: question.kind for question in dataset.questions}
    used: dict[str, set[str]] = {name: set() for name in kinds}
    attributes: dict[str, set[str]] = {}
    relations = {r.label for item in dataset.items for j in item.judgements for r in j.relations}
    for answers in all_answers(dataset.items):
        for name, answer in answers.items():
            if kinds[name] is Kind.SPANS:
                for span in as_spans(answer):
                    used[name].add(span.label)
                    relations.add(CONTINUES if span.pieces[1:] else "")
                    for key, value in span.attributes:
                        attributes.setdefault(key, set()).add(value)
            elif kinds[name] is not Kind.TEXT:
                used[name].update(as_choices(answer))
    target = _free_name("text", {*kinds, *attributes})
    return Controls(
        {one.name: _control(one, used[one.name], target) for one in dataset.questions},
        {
            name: Control(
                _free_name(name, kinds),
                "choices",
                target,
                (*sorted(values),),
                {"perRegion": "true"},
            )
            for name, values in attributes.items()
        },
        tuple(sorted(relations - {""})),
        target,
    )


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _control(question: Question, used: set[str], target: str) -> Control:
    name, options = question.name, tuple(dict.fromkeys([*question.options, *sorted(used)]))
    match question.kind:
        case Kind.SPANS:
            return Control(name, "labels", target, options)
        case Kind.TEXT:
            return Control(name, "textarea", target, settings={"maxSubmissions": "1"})
        case Kind.RATING:
            stars = range(1, _MOST_STARS + 1)
            if question.low in stars and question.high in stars and used <= {*map(str, stars)}:
                most = max([int(question.high or 1), *map(int, used)])
                return Control(name, "rating", target, settings={"maxRating": str(most)})
            ends = {"min": question.low, "max": question.high}
            settings = {key: str(end) for key, end in ends.items() if end is not None}
            return Control(name, "number", target, settings=settings)
    how_many = "multiple" if question.kind is Kind.CHOICES else "single"
    return Control(name, "choices", target, options, {"choice": how_many})


def config_xml(controls: Controls) -> str:
    view = Element("View")
    if controls.relations:
        relations = SubElement(view, "Relations")
        for label in controls.relations:
            SubElement(relations, "Relation", value=label)
    SubElement(view, "Text", name=controls.target, value="$text")
    for control in (*controls.questions.values(), *controls.attributes.values()):
        tag, child = _TAGS[control.kind]
        if "perRegion" not in control.settings:
            SubElement(view, "Header", value=control.name, size="5")
        named = {"name": control.name, "toName": control.target, **control.settings}
        element = SubElement(view, tag, named)
        for option in control.options:
            SubElement(element, child, value=option)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"
