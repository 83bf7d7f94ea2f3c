"""Every Python block of the manual runs: a page's blocks in order, in one namespace."""

import os
import re
import shutil

import pytest
from builds import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if BLOCK.search(page.read_text())
]


@pytest.fixture
def own_environment():
    before = os.environ.copy()
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, model_path, request, tmp_path, monkeypatch, own_environment):
    text, results = page.read_text(), tmp_path / "results" / "demo"
    blocks = list(BLOCK.finditer(text))
    results.mkdir(parents=True)
    shutil.copy(model_path, results / "model.h5")
    if any("ringdown.h5" in block[1] for block in blocks):
        shutil.copy(request.getfixturevalue("smoke_build") / "results" / "smoke" / "ringdown.h5", results)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in blocks:
        blank_lines = "\n" * text.count("\n", 0, block.start(1))  # so that a traceback names the page's line
        exec(compile(blank_lines + block[1], page, "exec"), namespace)
