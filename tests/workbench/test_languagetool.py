import json

import language_tool_python
import pytest
from language_tool_python.utils import correct

from evenhand.workbench.accounts.tokens import create_token

TEXT = "😡😡 Budget passed.\r\nThe disgraced chairman left the room."


def check(client, **fields):
    return client.post("/v2/check", {"language": "en-US", **fields})


def covered(text, place):
    units = text.encode("utf-16-le")
    return units[2 * place["offset"] : 2 * (place["offset"] + place["length"])].decode("utf-16-le")


def test_a_real_client_finds_and_corrects_a_word_after_emoji(server):
    tool = language_tool_python.LanguageTool("en-GB", remote_server=server.url)
    (match,) = tool.check(TEXT)
    assert TEXT[match.offset : match.offset + match.error_length].strip() == "disgraced"
    assert correct(TEXT, [match]) == TEXT.replace("disgraced ", "")
    tool.disabled_rules.add(match.rule_id)
    assert tool.check(TEXT) == []


def test_the_context_has_offsets_of_its_own(client):
    (match,) = check(client, text=TEXT).json()["matches"]
    assert covered(match["context"]["text"], match["context"]) == covered(TEXT, match)
    assert match["sentence"] == "The disgraced chairman left the room."


def test_markup_counts_in_offsets_and_is_never_checked_or_replaced(client):
    parts = [
        {"markup": "<p title='😡 a vile disgraced fool'>", "interpretAs": "\n\n"},
        *({"text": "The "}, {"markup": "<b>"}, {"text": "disgraced"}, {"markup": "</b>"}),
        {"text": " chairman left the room."},
    ]
    whole = "".join(part.get("text") or part["markup"] for part in parts)
    (match,) = check(client, data=json.dumps({"annotation": parts})).json()["matches"]
    assert covered(whole, match) == "disgraced"


def test_quoted_words_are_left_alone(client):
    text = "“The disgraced chairman left the room,” the witness said."
    assert check(client, text=text).json()["matches"] == []


def test_the_key_is_a_token(client, client_for):
    secret = create_token(client_for("ada").user, "plug-in")
    assert client.get("/v2/languages").status_code == 200
    assert check(client, text=TEXT).status_code == 401
    assert check(client, text=TEXT, username="ada", apiKey=secret).json()["matches"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"text": "Hallo", "language": "de-DE"},
        *({"data": data} for data in ("{", "[]", '{"annotation": [3]}', '{"annotation": 3}')),
    ],
)
def test_a_bad_request_gets_plain_text_as_clients_expect(client, fields):
    response = check(client, **fields)
    assert (response.status_code, response.text[:7]) == (400, "Error: ")
