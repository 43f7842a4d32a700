"""The manual's links lead somewhere, and what it names exists."""

import re

import pytest
from command_reference import commands, parameters, reference
from doc_pages import PAGES, ROOT, anchors_in, command_for, inline_code_in, links_in, text_of
from public_surface import RECORD, facts_in

# Of the benchmarks, and of Typer itself.
OTHER_OPTIONS = {"--help", "--install-completion", "--show-completion"} | {
    option
    for script in (ROOT / "benchmarks").glob("*.py")
    for option in re.findall(r'"(--[\w-]+)"', script.read_text("utf-8"))
}


def targets_of(page):
    for link in links_in(text_of(page)):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            yield ((ROOT / page).parent / name).resolve() if name else ROOT / page, anchor


def flags_of(command):
    return {flag for one in parameters(command) for flag in one.flags}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert not [
        f"{path}#{anchor}"
        for path, anchor in targets_of(page)
        if not path.exists() or (anchor and anchor not in anchors_in(path.read_text("utf-8")))
    ]


def test_the_readme_leads_to_every_page():
    assert {ROOT / page for page in PAGES} - {path for path, _ in targets_of("README.md")} <= {
        ROOT / "README.md"
    }


def test_commands_and_options_in_running_text_exist():
    every_flag = {flag for _, command in commands() for flag in flags_of(command)}
    unknown = []
    for page in PAGES:
        for code in inline_code_in(text_of(page)):
            words, options = code.split(), set(re.findall(r"(?<!\S)--[a-z][\w-]*", code))
            if words[0] == "evenhand":
                command, rest = command_for(words[1:])
                is_group = hasattr(command, "commands")
                wrong_name = is_group and rest and re.match("[a-z]", rest[0])
                if wrong_name or options - flags_of(command) - OTHER_OPTIONS:
                    unknown.append((page, code))
            elif code.startswith("--") and options - every_flag - OTHER_OPTIONS:
                unknown.append((page, code))
    assert not unknown


def test_the_command_reference_is_current():
    assert text_of("docs/commands.md") == reference(), "Run: python tests/refresh.py"


def test_every_command_and_parameter_has_help():
    for words, command in commands():
        assert command.help and all(one.help for one in parameters(command)), words


def test_the_references_name_every_public_function_keyword_and_route():
    python, http = text_of("docs/python.md"), text_of("docs/api.md")
    absent = set()
    for section, subject, item in facts_in(RECORD.read_text("utf-8")):
        if section == "functions" and not item.startswith(("requires", "returns", "yields")):
            name = re.search(r"[A-Za-z_]+", item)[0]
            absent |= set() if re.search(rf"\b{name}\b", python) else {name}
        elif section == "api" and item.startswith("answers"):
            path = re.sub(r"\{(\w)\w*\}", lambda name: name[1].upper(), subject.split()[1])
            absent |= set() if f"`{path.removeprefix('/api/v1')}`" in http else {subject}
    assert not absent
