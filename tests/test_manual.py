import json
import re
from importlib import import_module
from pathlib import Path

import click
import pytest

from companion.cli import COMMANDS
from companion.rules.report import report
from tests.support.games import typed

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def examples(page, beginning):
    blocks = re.findall(r"^```\w*\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [block for block in blocks if block.startswith(beginning)]


def test_the_manuals_records_give_the_manuals_report():
    wordspiel, otto = map(typed, examples("players/records.md", "game "))
    assert wordspiel.rules.sequence(wordspiel.position) == "CAREK"
    assert [report(otto)] == [json.loads(text) for text in examples("players/commands.md", '{"game"')]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    linked = set()
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS.rglob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = (page.parent / path).resolve() if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {path}#{anchor}"
            linked.add(target)
    assert {file.resolve() for file in DOCS.rglob("[!.]*.*")} <= linked


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_gives_just_the_options_that_a_command_has(name):
    (usage,) = examples("players/commands.md", f"companion {name} ")
    options = [
        param for param in import_module(f"companion.cli.{name}").command.params if isinstance(param, click.Option)
    ]
    assert set(re.findall(r"(?<=[ \[])--?[a-z-]+", usage)) == {option.opts[0] for option in options}
