"""Rewrites docs/commands.md and tests/public-surface.txt after an addition.

It refuses to record a break, unless given --accept-break.
"""

import subprocess
import sys
from pathlib import Path

import public_surface
from command_reference import reference

COMMANDS_PAGE = Path(__file__).parents[1] / "docs" / "commands.md"


def current_surface():
    script = [sys.executable, public_surface.__file__]
    return subprocess.run(script, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def main():
    COMMANDS_PAGE.write_text(reference(), "utf-8", newline="")
    current = current_surface()
    gone = public_surface.missing(public_surface.RECORD.read_text("utf-8"), current)
    if gone and "--accept-break" not in sys.argv:
        sys.exit("\n".join(["Users rely on these. Keep them, or give --accept-break:", *gone]))
    public_surface.RECORD.write_text(current, "utf-8", newline="")


if __name__ == "__main__":
    main()
