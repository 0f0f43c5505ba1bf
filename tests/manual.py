"""Reads the fenced examples of the manual's pages, and follows them as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from typing import NamedTuple

from conftest import PROGRAM, ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

# `view` serves until it is stopped, which is done here once it has printed its address.
COMMAND = """#!{python}
import os, subprocess, sys
words = [{program!r}, *sys.argv[1:]]
if words[1] != "view":
    os.execv(words[0], words)
with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
    served = any("http://" in line for line in server.stdout)
    server.terminate()
sys.exit(0 if served else 1)
"""
# Open MPI 4 and 5 then start more ranks than there are cores, and do so as root.
LAUNCHER = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


class Block(NamedTuple):
    section: str
    language: str
    text: str
    file: str | None  # The name under which the reader is told to save it.


def blocks(page):
    found, section = [], ""
    parts = re.split(r"^```(.*)\n((?:.*\n)*?)```$", (ROOT / page).read_text(), flags=re.MULTILINE)
    for prose, language, text in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        section = [section, *re.findall(r"^## (.*)", prose, re.MULTILINE)][-1]
        names = re.findall(r"[Ss]ave\sthis\sas\s`([\w.]+)`", prose)
        found.append(Block(section, language, text, names[-1] if names else None))
    return found


class Reader:
    """A shell in a folder, with the page's files saved there and `trundle` on its path."""

    def __init__(self, page, folder):
        self.blocks, self.folder = blocks(page), folder
        for block in self.blocks:
            if block.file:
                (folder / block.file).write_text(block.text, encoding="utf-8")
        tools = folder / "build"
        tools.mkdir()
        (tools / "trundle").write_text(COMMAND.format(python=sys.executable, program=str(PROGRAM)))
        (tools / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        for tool in tools.iterdir():
            tool.chmod(0o755)
        self.environment = os.environ | LAUNCHER | {"PATH": f"{tools}:{os.environ['PATH']}"}

    def shell(self, script):
        """What it prints."""
        done = subprocess.run(
            ["bash", "-ec", script], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{script}\n{done.stderr}"
        return done.stdout + done.stderr

    def console(self, text):
        commands = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text.replace("\\\n", ""), re.MULTILINE)
        assert commands
        for command, shown in commands:
            assert shown.strip() in self.shell(command)
