import json
import re
from pathlib import Path

from companion.rules.report import report
from tests.support.games import typed

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, beginning):
    blocks = re.findall(r"^```\w*\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [block for block in blocks if block.startswith(beginning)]


def test_the_manuals_records_give_the_manuals_report():
    wordspiel, otto = map(typed, examples("players/records.md", "game "))
    assert wordspiel.rules.sequence(wordspiel.position) == "CAREK"
    assert [report(otto)] == [json.loads(text) for text in examples("players/commands.md", '{"game"')]
