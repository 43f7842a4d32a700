"""Lists what users' programs rely on: functions, records, commands, routes and JSON keys.

Each fact is a section, a subject and an item. Run as a script, it prints them as they are recorded
in public-surface.txt. It sets Django up, so it needs a process of its own.
"""

import inspect
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from types import NoneType, SimpleNamespace, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints
from unittest.mock import patch

from command_reference import commands, parameters

import evenhand

EXAMPLES = Path(__file__).parents[1] / "examples"
RECORD = Path(__file__).with_name("public-surface.txt")
OPENING = """\
# What users' programs rely on. A fact that goes or changes is a break, and fails the tests.
# `python tests/refresh.py` records additions. `[]` is each member of a list, `{}` of a mapping.
"""


def written(facts):
    sections = defaultdict(lambda: defaultdict(dict))
    for section, subject, item in facts:
        sections[section][subject][item] = None
    lines = [OPENING.rstrip()]
    for section, subjects in sections.items():
        lines.append(f"\n[{section}]")
        lines += (f"{subject} :: {'; '.join(items)}" for subject, items in subjects.items())
    return "\n".join(lines) + "\n"


def facts_in(text):
    facts, section = set(), None
    for line in text.splitlines():
        if line.startswith("["):
            section = line[1:-1]
        elif " :: " in line:
            subject, items = line.split(" :: ")
            facts |= {(section, subject, item) for item in items.split("; ")}
    return facts


def missing(text, other):
    """The facts of one record that the other lacks."""
    return sorted(" / ".join(fact) for fact in facts_in(text) - facts_in(other))


def _requires(names):
    """One item, so that a further requirement is a change and no addition."""
    return f"requires ({', '.join(names)})"


def _members(hint):
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _values(hint):
    if isinstance(hint, type) and issubclass(hint, Enum):
        return [member.value for member in hint]
    return list(get_args(hint)) if get_origin(hint) is Literal else []


def _kind(hint):
    """A type without its internal name."""
    if is_dataclass(hint):
        return "record"
    if values := _values(hint):
        return type(values[0]).__name__
    return "None" if hint is NoneType else (get_origin(hint) or hint).__name__


def _record(subject, hint):
    for member in _members(hint):
        yield from ((f"{subject} is one of", str(value)) for value in _values(member))
        if is_dataclass(member):
            hints = get_type_hints(member)
            names = [field.name for field in fields(member)]
            for name in names:
                yield subject, f"{name}: {'|'.join(map(_kind, _members(hints[name])))}"
            for name in dir(member):
                if name not in names and not name.startswith("_"):
                    yield subject, name + "()" * callable(getattr(member, name))
            for name in names:
                yield from _record(f"{subject}.{name}", hints[name])
        elif get_origin(member) in (tuple, list):
            yield from _record(f"{subject}[]", get_args(member)[0])
        elif get_origin(member) in (dict, Mapping):
            yield from _record(subject + "{}", get_args(member)[1])


def _functions():
    return {n: f for n in evenhand.__all__ if inspect.isfunction(f := getattr(evenhand, n))}


def python_facts():
    yield from (("functions", "evenhand", name) for name in (*evenhand.__all__, "__version__"))
    first_to_return = {}
    for name, function in _functions().items():
        listed = inspect.signature(function).parameters.values()
        yield "functions", name, _requires(one.name for one in listed if one.default is one.empty)
        for place, one in enumerate(listed, 1):
            default = getattr(one.default, "value", one.default)
            item = one.name if default is one.empty else f"{one.name}={default!r}"
            yield "functions", name, item if one.kind is one.KEYWORD_ONLY else f"{place}. {item}"
        returned = inspect.signature(function).return_annotation
        is_lazy = get_origin(returned) is Iterator
        record = get_args(returned)[0] if is_lazy else returned
        owner = first_to_return.setdefault(record, name)
        yield "functions", name, f"{'yields' if is_lazy else 'returns'} the record of {owner}"
    for record, name in first_to_return.items():
        yield from (("records", *fact) for fact in _record(f"{name}()", record))


def command_facts():
    for words, command in commands():
        subject, listed = " ".join(("evenhand", *words)), list(parameters(command))
        required = [(one.flags or (one.value,))[0] for one in listed if one.required]
        yield "commands", subject, _requires(required)
        for place, one in enumerate((one for one in listed if not one.flags), 1):
            yield "commands", subject, f"{place}. {one.value}"
        for one in listed:
            value = " VALUE" * bool(one.value) + "..." * one.repeats
            default = "" if one.default is None else f"={one.default}"
            yield from (("commands", subject, flag + value + default) for flag in one.flags)
            if one.variable:
                yield "commands", subject, f"${one.variable}"
            for choice in one.choices:
                yield "commands", f"{subject} {one.flags[0]} is one of", choice


def _schema(subject, schema, definitions):
    """The fields of a JSON Schema, at every depth."""

    def choices(schema):
        if "$ref" in schema:
            return choices(definitions[schema["$ref"].rpartition("/")[2]])
        inner = schema.get("anyOf") or schema.get("allOf")
        return [choice for one in inner for choice in choices(one)] if inner else [schema]

    for choice in choices(schema):
        yield from ((f"{subject} is one of", str(value)) for value in choice.get("enum", ()))
        if "items" in choice:
            yield from _schema(f"{subject}[]", choice["items"], definitions)
        for name, field in choice.get("properties", {}).items():
            kind = "|".join(one.get("type", "any") for one in choices(field))
            default = f"={json.dumps(field['default'])}" if field.get("default") is not None else ""
            yield subject, f"{name}: {kind}{default}"
            yield from _schema(f"{subject}.{name}", field, definitions)
        if "properties" in choice and " answer" not in subject:
            yield subject, _requires(choice.get("required", ()))


def api_facts():
    from evenhand.workbench.api.root import api

    description = json.loads(json.dumps(api.get_openapi_schema()))
    definitions = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            query = [one for one in operation["parameters"] if one["in"] == "query"]
            parts = {}
            if query:
                parts["query"] = {
                    "properties": {one["name"]: one["schema"] for one in query},
                    "required": [one["name"] for one in query if one["required"]],
                }
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                yield "api", route, f"takes {media}"
                parts["body"] = body["schema"]
            for status, answer in operation["responses"].items():
                if status.startswith("2"):
                    yield "api", route, f"answers {status}"
                    # The section on JSON has those that a command prints too.
                    if "command prints" not in answer.get("description", ""):
                        content = answer.get("content", {}).get("application/json", {})
                        parts["answer"] = content.get("schema", {})
            for part, schema in parts.items():
                yield from (("api", *f) for f in _schema(f"{route} {part}", schema, definitions))


def _methods(view):
    """Django keeps a view's methods only in the closure of its decorator."""
    for name, value in inspect.getclosurevars(view).nonlocals.items():
        if name == "request_method_list":
            return value
        if inspect.isfunction(value) and (methods := _methods(value)):
            return methods
    return []


def route_facts(patterns, prefix="/"):
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if path == "/api/v1/":
            yield "routes", "/api/v1/openapi.json", "GET"
        elif hasattr(pattern, "url_patterns"):
            yield from route_facts(pattern.url_patterns, path)
        else:
            yield from (("routes", path, one) for one in _methods(pattern.callback) or ["any"])


def _specimen(hint):
    """A value with every optional part, and a member in every list, which no real report has."""
    hint = max(_members(hint), key=lambda one: (is_dataclass(one), one is not NoneType))
    if is_dataclass(hint):
        record, hints = object.__new__(hint), get_type_hints(hint, localns={"Tally": object})
        for field in fields(hint):
            object.__setattr__(record, field.name, _specimen(hints[field.name]))
        return record
    if get_origin(hint) in (tuple, list):
        return (_specimen(get_args(hint)[0]),)
    if get_origin(hint) in (dict, Mapping):
        return {"{}": _specimen(get_args(hint)[1])}
    return 1


def _keys(subject, value):
    if isinstance(value, list):
        for member in value:
            yield from _keys(f"{subject}[]", member)
    elif isinstance(value, dict):
        yield from (("json", subject, key) for key in value if key != "{}")
        for key, inner in value.items():
            yield from _keys(subject + (key if key == "{}" else f".{key}"), inner)


def _declared_json():
    """Through each record's own way to JSON."""
    from evenhand.collecting.store import COLUMNS
    from evenhand.coverage.records import Comparison
    from evenhand.text.records import to_plain
    from evenhand.training.evaluation.figures import Figure
    from evenhand.training.study.record import Training

    for name in ("check", "counter", "twins", "agree", "audit", "consensus", "power"):
        yield name, _specimen(inspect.signature(_functions()[name]).return_annotation).to_dict()
    comparison = _specimen(Comparison)
    object.__setattr__(comparison, "tally", SimpleNamespace(models=[]))
    yield "compare", comparison.to_dict()
    yield "collect", dict.fromkeys(COLUMNS)
    yield "train --study", to_plain(_specimen(Training))
    yield "evaluate.figures", [to_plain(_specimen(Figure))]


def _printed_json():
    """What has no record is asked for."""
    from django.test import Client
    from typer.testing import CliRunner

    from evenhand.cli.main import make_app
    from evenhand.workbench.studies.models import Assignment, Save

    def run(*words, stdin=None):
        app = make_app(words[:1])
        done = CliRunner().invoke(app, list(map(str, words)), stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    yield "/healthz", Client().get("/healthz", headers={"host": "127.0.0.1"}).json()
    Path("study.toml").write_text('version = 1\nname = "s"\ntemplate = "toxicity"\n')
    Path("twins.csv").write_text(
        "item,pair,group,text,original,needs_review\n"
        "a,p,women,She left.,true,false\nb,p,men,He left.,false,true\n"
    )
    run("accounts", "add", "ada", stdin="quiet heron 42\n")
    run("accounts", "token", "ada")
    run("study", "create", "study.toml")
    run("study", "import", "s", EXAMPLES / "ratings.csv")
    run("study", "import", "s", "twins.csv")
    for words in (
        *(("accounts", "list"), ("study", "list"), ("study", "status", "s")),
        *(("study", "twins", "s"), ("models", "list"), ("indicators", "export")),
        *(("indicators", "search", "Quotes unions"), ("indicators", "stats")),
    ):
        yield " ".join(words[:2]), json.loads(run(*words, "--format", "json"))
    saved = {"revision": 1, "answers": {}, "skipped": False, "used_suggestion": False}
    Save.objects.create(assignment=Assignment.objects.first(), **saved)
    run("study", "export", "s", "--contents", "history", "--output", "history.jsonl")
    history = json.loads(Path("history.jsonl").read_text("utf-8").splitlines()[0])
    yield "study export --contents history", dict.fromkeys(history)


def record_keys():
    for subject, value in _declared_json():
        yield from _keys(subject, value)


def all_facts():
    from django.urls import get_resolver

    yield from python_facts()
    yield from command_facts()
    yield from api_facts()
    yield from route_facts(get_resolver().url_patterns)
    yield from record_keys()
    for subject, value in _printed_json():
        yield from _keys(subject, value)


def main():
    from evenhand.workbench import startup

    os.environ.pop("DATABASE_URL", None)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        workspace = startup.start(Path("workspace"))
        # A process can start only once, and each command would start it again.
        with patch.object(startup, "start", return_value=workspace):
            sys.stdout.write(written(all_facts()))


if __name__ == "__main__":
    main()
