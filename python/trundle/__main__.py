"""Hands this process over to the `trundle` command that the package carries."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = Path(__file__).parent / "bin" / "trundle"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
