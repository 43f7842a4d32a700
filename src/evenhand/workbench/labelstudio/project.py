"""Finds, in a project's XML, the labels that Evenhand can predict and the texts that they mark."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

from evenhand.errors import InputError
from evenhand.settings.style import BIAS_TYPES
from evenhand.text.names import column_key

LOADED = "loaded"
ARGUMENT_PARTS = ("justification", "conclusion", "collective", "property", "pivot")

_MEANINGS = {column_key(name): name for name in (*BIAS_TYPES, *ARGUMENT_PARTS)} | {
    column_key(name): LOADED for name in (LOADED, "loaded wording", "loaded word", "bias", "biased")
}
_VARIABLE = re.compile(r"\$([\w-]+(?:\.[\w-]+)*)")


@dataclass(frozen=True, slots=True)
class Target:
    """A `Labels` element, with the `Text` that it marks."""

    name: str
    text_name: str
    # The key of a task's data that holds the text.
    key: str
    # The project's label for each thing that Evenhand finds.
    labels: Mapping[str, str]


def targets_in(config: object) -> list[Target]:
    view = _parse(config)
    # A text that is only an address is left out, since the server fetches none.
    keys = {
        text.get("name"): variable[1]
        for text in view.iter("Text")
        if (variable := _VARIABLE.fullmatch(text.get("value", "").strip()))
        and _setting(text, "valueType").lower() != "url"
    }
    targets = [
        Target(element.get("name", ""), text_name, keys[text_name], labels)
        for element in view.iter("Labels")
        if (text_name := _setting(element, "toName")) in keys and (labels := _labels(element))
    ]
    if not targets:
        raise InputError(
            "The project has no label that Evenhand predicts. On a Text with its words in the "
            f"task, add a Label with the value {LOADED}, or one of {', '.join(ARGUMENT_PARTS)}."
        )
    return targets


def _parse(config: object) -> etree._Element:
    if not isinstance(config, str):
        raise InputError("The request lacks the project's XML. Send it as Label Studio does.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        view = etree.fromstring(config.strip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"The project's XML is not valid at line {error.lineno}.") from error
    if view.getroottree().docinfo.internalDTD is not None:
        raise InputError("The project's XML has a DOCTYPE. Take it out.")
    return view


def _setting(element: etree._Element, name: str) -> str:
    return element.get(name) or element.get(name.lower()) or ""


def _labels(element: etree._Element) -> dict[str, str]:
    labels: dict[str, str] = {}
    for label in element.iter("Label"):
        value = label.get("value", "")
        for name in (*label.get("predicted_values", "").split(","), value):
            if meaning := _MEANINGS.get(column_key(name)):
                # Where a label has an alias, results hold that.
                labels.setdefault(meaning, label.get("alias") or value)
    return labels
