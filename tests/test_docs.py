"""Each page's commands are run, in order, in one empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A reader stops `run` with Ctrl-C.
SHELL = f"""set -euo pipefail
python() {{ "{sys.executable}" "$@"; }}
pytest() {{ python -m pytest -p no:cacheprovider "$@"; }}
companion() {{
  if [ "${{1:-}}" = run ] && [[ "$*" != *--duration* ]]; then set -- "$@" --duration 1; fi
  python -m companion "$@"
}}
"""


def runnable(page):
    tags = {tag for language, tag, _ in BLOCK.findall(page.read_text("utf-8")) if language == "sh"}
    name = str(page.relative_to(ROOT))
    if "" in tags:
        yield pytest.param(page, {""}, id=name)
    if "full" in tags:
        yield pytest.param(page, {"", "full"}, id=f"{name} in full", marks=pytest.mark.full)


@pytest.mark.parametrize(("page", "tags"), [case for page in PAGES for case in runnable(page)])
def test_the_commands_on_a_page_work(page, tags, tmp_path):
    script = SHELL
    for language, tag, text in BLOCK.findall(page.read_text("utf-8")):
        if tag.startswith("file="):
            name = tag.removeprefix("file=")
            script += f"mkdir -p \"$(dirname '{name}')\"\ncat > '{name}' <<'END_OF_FILE'\n{text}END_OF_FILE\n"
        elif language == "sh" and tag in tags:
            script += text
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    assert "Traceback" not in done.stderr


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", target.read_text("utf-8")), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_each_page_that_code_or_data_names_exists():
    sources = [
        path
        for folder in ("companion", "benchmarks", "behaviours", "profiles", "robots")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".toml", ".xml", ".js")
    ]
    named = {
        link for path in sources for link in re.findall(r"docs/[\w/-]+\.md[\w#-]*", path.read_text("utf-8"))
    }
    assert named
    assert [link for link in named if not leads_somewhere(ROOT / "README.md", link)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_no_broken_link_or_untested_block(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:)([^)]+)", BLOCK.sub("", text))
    assert [link for link in links if not leads_somewhere(page, link)] == []
    allowed = {"", "full", *(("install", "tests") if page.name == "README.md" else ())}
    shells = [(language, tag) for language, tag, _ in BLOCK.findall(text) if "sh" in language]
    assert [each for each in shells if each[0] != "sh" or each[1] not in allowed] == []
