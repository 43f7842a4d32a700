"""Damages a file at random: its bytes, its words and marks, JSON values, XML tree or ZIP parts."""

import io
import json
import re
import zipfile
from contextlib import suppress
from copy import deepcopy

from lxml import etree
from samples import zipped

_WORD = re.compile(rb'</?[\w:]+[^<>]*>|"[^"\n]*"|\w+|.', re.DOTALL)
_MARKS = [
    *(mark.encode() for mark in "\0\r\n\t \"'\\,;=#[]{}<>&*`|.-\x1b\x85\ufeff\u2029²İ٣😡"),
    *(b"", b"\xff", b"-1", b"0", b"1e999", b"nan", b"9" * 30, b"9" * 5000, b"\\ud83d", b"&#0;"),
    *(b"\r\n", b"\n\n", b"../", b"true", b"[]", b'""', b"1979-05-27", b"a" * 300),
]
_VALUES = [None, True, -1, 0, 3, 10**30, 1.5, float("nan"), "", "x", "\ud83d", [], [None], [[]], {}]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _in_json(data, draw):
    record = json.loads(data)
    places = list(_places(record))
    (parent, key), (other, other_key) = draw.choice(places), draw.choice(places)
    if draw.random() < 0.2:
        del parent[key]
    else:
        parent[key] = json.loads(json.dumps(draw.choice([*_VALUES, *[other[other_key]] * 5])))
    return json.dumps(record).encode()


def _in_xml(data, draw):
    """The result is still well-formed."""
    root = etree.fromstring(data)
    one, other = draw.choices(list(root.iter(etree.Element)), k=2)
    value = draw.choice(_MARKS).decode()
    match draw.randrange(6):
        case 0:
            one.tag = other.tag
        case 1:
            one.insert(draw.randint(0, len(one)), deepcopy(other))
        case 2:
            etree.strip_tags(root, one.tag)
        case 3:
            one.clear()
        case 4:
            one.text = value
        case _:
            one.set(draw.choice(one.keys()), value)
    return etree.tostring(root)


def _in_words(data, draw):
    words = _WORD.findall(data) or [b""]
    at, other = draw.randrange(len(words)), draw.randrange(len(words))
    run = words[other : other + draw.randint(1, 6)]
    mark = draw.choice(_MARKS)
    words[at : at + draw.choice([0, 1, 1, 4])] = draw.choice([[mark], [mark], run, run * 3, []])
    return b"".join(words)


def _in_bytes(data, draw):
    at = draw.randrange(len(data))
    if draw.random() < 0.1:
        return data[:at]
    return (
        data[:at]
        + bytes([draw.choice([0, 255, data[at] ^ 1 << draw.randrange(8)])])
        + data[at + 1 :]
    )


def _in_part(data, draw):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    (name,) = draw.choices(list(parts), [len(part) + 1 for part in parts.values()])
    if draw.random() < 0.05:
        del parts[name]
    else:
        parts[name] = mutated(parts[name], draw)
    return zipped(parts, zipfile.ZIP_STORED)


def _in_filled_bytes(data, draw):
    """A database is mostly zeros."""
    filled = [byte.start() for byte in re.finditer(b"[^\0]", data)]
    at = draw.choice(draw.choice([filled, filled[-400:]]))
    return data[:at] + _in_bytes(data[at : at + 1], draw) + data[at + 1 :]


def mutated(data, draw):
    if data.startswith(b"PK"):
        return (_in_part if draw.random() < 0.8 else _in_bytes)(data, draw)
    if data.startswith(b"SQLite"):
        return _in_filled_bytes(data, draw)
    for _ in range(draw.choice([1, 1, 2, 5])):
        if draw.random() < 0.85:
            with suppress(ValueError, TypeError, IndexError, SyntaxError):
                data = (_in_xml if data.startswith(b"<") else _in_json)(data, draw)
                continue
        is_binary = data.startswith((b"PAR1", b"\x1f\x8b"))
        data = (_in_bytes if data and (is_binary or draw.random() < 0.1) else _in_words)(data, draw)
    return data
