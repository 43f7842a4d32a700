import io
import subprocess
import sys
import threading

import pytest

from evenhand.cli import reading_bar
from evenhand.cli.inputs import Inputs
from evenhand.cli.output import Status
from evenhand.errors import EvenhandError


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_bar = threading.Event()

    def isatty(self):
        return True

    def flush(self):
        if " read" in self.getvalue():
            self.shows_bar.set()


@pytest.mark.parametrize(
    ("files", "count", "status", "message"),
    [
        ({"a.txt": "A."}, 1, Status.DONE, ""),
        ({"a.txt": "", "b.txt": "B."}, 1, Status.BAD_INPUT, "error: a.txt"),
        ({"a.csv": "id,text\n1,\n2,B."}, 1, Status.ROWS_REJECTED, "rejected: a.csv: row 2"),
        ({"a.csv": "id,text\n1,"}, 0, Status.BAD_INPUT, "rejected: a.csv: row 2"),
        ({"a.csv": "Export\n\nid,text\n1,A."}, 1, Status.DONE, "note: a.csv: the header is row 3"),
    ],
)
def test_status_and_messages(write, capsys, files, count, status, message):
    inputs = Inputs([write(name, content) for name, content in files.items()], None)
    assert (len(list(inputs)), inputs.status) == (count, status)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith(message)
    assert printed.err.count("\n") == bool(message)


@pytest.mark.parametrize(("path", "is_hinted"), [("Mayor slams plan", True), ("draft.md", False)])
def test_a_headline_in_place_of_a_path_is_pointed_to_the_option(capsys, path, is_hinted):
    assert not list(Inputs([path], None))
    assert ("--text" in capsys.readouterr().err) == is_hinted


def test_text_is_one_document_or_one_a_line():
    assert [document.text for document in Inputs(None, "A.\nB.")] == ["A.\nB."]
    assert [document.text for document in Inputs(None, "A.\nB.", lines=True)] == ["A.", "B."]


def test_a_pipe_is_read_when_there_is_no_path(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Rain.")))
    assert [(each.id, each.text) for each in Inputs([], None)] == [("stdin", "Rain.")]


@pytest.mark.parametrize(
    ("paths", "text", "cause"),
    [([], None, "no input"), ([], " ", "--text is empty"), (["a.txt"], "A.", "both")],
)
def test_wrong_usage_raises_at_once(monkeypatch, paths, text, cause):
    monkeypatch.setattr(sys, "stdin", Terminal())
    with pytest.raises(EvenhandError, match=cause):
        Inputs(paths, text)


def test_the_bar_is_erased_before_output_and_stays_out_of_it(write, monkeypatch):
    output, errors = Terminal(), Terminal()
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "stderr", errors)
    monkeypatch.setattr(reading_bar, "DELAY_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    for document in Inputs([write("a.txt", "Rain.")], None):
        assert errors.shows_bar.wait(60)
        output.write(document.text)
        assert errors.getvalue().endswith("\r\x1b[2K")
    assert output.getvalue() == "Rain."
    assert "write" not in vars(output)


def test_reading_text_imports_no_other_formats_library(write):
    script = (
        "import sys; from evenhand.cli.inputs import Inputs; list(Inputs(['a.txt'], None));"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    write("a.txt", "Rain.")
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "evenhand" in loaded
    assert not loaded & {"numpy", "lxml", "markdown_it", "pypdfium2", "python_calamine"}
