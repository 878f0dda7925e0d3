"""One name, one meaning, one place: a search for a class or a constant finds a single definition."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

from companion.games import catalog

ROOT = Path(__file__).parents[1]


def defined_in(path):
    for statement in ast.parse(path.read_bytes()).body:
        match statement:
            case ast.ClassDef(name):
                yield name
            case ast.Assign([target]) | ast.AnnAssign(target):
                yield from (node.id for node in ast.walk(target) if isinstance(node, ast.Name))


@pytest.mark.parametrize("game", catalog.GAMES, ids=catalog.NAMES)
def test_no_two_classes_or_constants_of_a_game_and_the_shared_code_have_one_name(game):
    others = [other.folder for other in catalog.GAMES if other is not game]
    places = defaultdict(list)
    for path in (path for top in ("companion", "calibration", "vision") for path in (ROOT / top).rglob("*.py")):
        for name in () if path.parent in others else defined_in(path):
            if name.lstrip("_")[:1].isupper():
                places[name].append(str(path.relative_to(ROOT)))
    assert len(places) > 500
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
