import pytest

from evenhand.errors import SettingsError
from evenhand.settings.config import find_config, load_style
from evenhand.settings.style import FlaggedPhrase

STYLE = """allow = ["café society"]
ignore_types = ["Report verb"]
[[flag]]
phrase = "boffin"
replacement = "scientist"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_style_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "evenhand.toml"
    path.write_bytes(STYLE.replace("\n", "\r\n").encode(encoding))
    style = load_style(path)
    assert style.allow == ("café society",)
    assert style.ignore_types == {"report-verb"}
    assert style.flag == (FlaggedPhrase("boffin", "scientist"),)


def test_the_nearest_file_with_settings_wins(tmp_path):
    inner = tmp_path / "desk" / "drafts"
    inner.mkdir(parents=True)
    (tmp_path / "pyproject.toml").write_text('[tool.evenhand]\nsensitivity = "low"')
    (inner / "pyproject.toml").write_text("[tool.other]")
    assert load_style(find_config(inner)).sensitivity == "low"
    (inner.parent / "evenhand.toml").write_text('sensitivity = "high"')
    assert load_style(find_config(inner)).sensitivity == "high"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("alow = []", "Did you mean 'allow'"),
        ('allow = "regime"', "must be a list"),
        ("allow = [3]", "must be text"),
        ('ignore-types = ["sarcasm"]', "'sarcasm' is not known"),
        ('[[flag]]\nreason = "x"', "flag 1: phrase is missing"),
        ('[[stereotype]]\ngroup = "goths"', "statement is missing"),
        ("version = 2", "Upgrade"),
        ("allow = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, content, message):
    path = tmp_path / "evenhand.toml"
    path.write_text(content)
    with pytest.raises(SettingsError, match=rf"evenhand\.toml.*{message}"):
        load_style(path)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("allow = [“boffin”]", "straight quotes"),
        ('allow =\xa0["boffin"]', "no-break space"),
        (r'items = "C:\Users\me\items.csv"', "a path with /"),
        (r'items = "data\items.csv"', "a path with /"),
    ],
)
def test_what_a_word_processor_or_windows_put_in_is_named(tmp_path, line, advice):
    path = tmp_path / "evenhand.toml"
    path.write_bytes(f"# Ours\r\n{line}\r\n".encode())
    with pytest.raises(SettingsError, match=advice):
        load_style(path)
