import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

SENTENCES = ("Critics slammed the plan.", "The vote passed on Monday.", "It was a shameless stunt.")
WORDING = ("--only", "wording", "--no-suggestions")


class Corpus:
    """Rows that are padded with spaces, so that a few cheap ones make a large input."""

    options = WORDING

    @staticmethod
    def row(number):
        text = SENTENCES[number % len(SENTENCES)] + " " * 3000
        return json.dumps({"id": number, "text": text, "desk": f"desk {number % 2}"}) + "\n"

    def rows(self, count):
        return "".join(map(self.row, range(count)))

    def assert_checked(self, output, count):
        """Every row stands once, in order, with the report that the library gives."""
        import evenhand

        texts = [json.loads(self.row(number))["text"] for number in range(len(SENTENCES))]
        alone = [evenhand.check(text, only="wording", suggestions=False) for text in texts]
        reports = [json.loads(line) for line in output.splitlines()]
        assert [report["id"] for report in reports] == list(map(str, range(count)))
        for number, report in enumerate(reports):
            expected = alone[number % len(alone)].to_dict()
            for finding in expected["findings"]:
                finding["location"]["row"] = number + 1
            own = {"id": str(number), "metadata": {"desk": f"desk {number % 2}"}}
            assert report == expected | own | {"source": report["source"]}


@pytest.fixture
def corpus():
    return Corpus()


@pytest.fixture
def start(tmp_path):
    """Starts the real command, and ends it and its children with the test."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "evenhand", *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(psutil.Popen(command, cwd=tmp_path, **pipes))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.Error):
            for one in [*process.children(recursive=True), process]:
                one.kill()
        with suppress(OSError, ValueError):
            process.communicate()


@pytest.fixture
def wait_for():
    def wait_for(condition, seconds=240):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(psutil.Error):
                if found := condition():
                    return found
            time.sleep(0.2)
        pytest.fail("It never happened.")

    return wait_for
