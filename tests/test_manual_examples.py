"""Every fenced block of the manual runs as it stands. CONTRIBUTING.md has the rules."""

import re

import pytest
from conftest import ROOT
from manual import PAGES, Reader

# Blocks that need more than a shell, or whose results are checked too.
RUN_ELSEWHERE = {
    "cpp.md": ("test_manual.py", {"cmake", "cpp", "output"}),
    "extending.md": ("unit/formats/guide_test.cpp", {"cpp"}),
    "language.md": ("unit/language/manual_test.cpp", {"formula", "error", "trait program"}),
    "proofs.md": ("test_prove.py", {"sh", "sh fails"}),
    "studies.md": ("test_study_tutorial.py", {"sh", "console", "toml"}),
    "tutorial.md": ("test_tutorial.py", {"console", "toml"}),
}


def without_building(script):
    """`./dev` is what runs these tests, so its lines are only checked against its list of commands."""
    for command in re.findall(r"^\./dev (\w+)", script, re.MULTILINE):
        assert f"\n  {command}) " in (ROOT / "dev").read_text()
    return re.sub(r"^\./dev .*", "", script, flags=re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(trundle, monkeypatch, page):
    monkeypatch.chdir(trundle.folder)
    reader, variables = Reader(page, trundle.folder), {}
    other_test, languages = RUN_ELSEWHERE.get(page.name, (None, ()))
    assert not other_test or page.name in (ROOT / "tests" / other_test).read_text()
    for index, block in enumerate(reader.blocks):
        if block.language in languages:
            continue
        if block.language == "toml":
            assert "warning" not in trundle.check(block.text)
            results = trundle.run(block.text, "--set", "world.duration=1 ms")
            assert results.summary["status"] == "done"
        elif block.file:
            assert any(block.file in later.text for later in reader.blocks[index + 1 :]), "it is never used"
        elif block.language == "sh":
            reader.shell(without_building(block.text))
        elif block.language == "console":
            reader.console(block.text)
        else:
            assert block.language == "python", f"nothing runs this block:\n{block.text}"
            exec(block.text, variables)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_hides_in_an_indented_block(page):
    assert not re.findall(r"^\n    (?:trundle|mpirun|\./dev|\.venv|pip) .*", page.read_text(), re.MULTILINE)
