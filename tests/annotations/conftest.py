import json

import pytest

from evenhand.formats.annotations.exchange import file_name, read, write
from evenhand.formats.annotations.options import ReadOptions


@pytest.fixture
def put(tmp_path):
    """Saves text, bytes or records (as an array for .json, else one a line). Gives the path."""

    def put(name, content):
        if isinstance(content, list):
            lines = [json.dumps(content)] if name.endswith(".json") else map(json.dumps, content)
            content = "\n".join(lines) + "\n"
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return put


@pytest.fixture
def load(put):
    return lambda name, content, **options: read(put(name, content), options=ReadOptions(**options))


@pytest.fixture(scope="session")
def through(tmp_path_factory):
    """Writes a dataset and reads it back with no options."""
    folder = tmp_path_factory.mktemp("exports")

    def through(dataset, form):
        path = folder / file_name(dataset, form, "export")
        losses = write(dataset, path, form)
        return read(str(path)), losses

    return through
