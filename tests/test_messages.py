from string import Formatter

import pytest

from companion.errors import BadInput
from companion.messages import CATALOGS, LANGUAGES, catalog, explain

AREAS = sorted(path.stem for path in CATALOGS.glob("*.toml"))


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_message_says_the_same_things_in_every_language(area):
    for name, templates in catalog(area).items():
        assert set(templates) == set(LANGUAGES), name
        assert all(fields(text) == fields(templates["en"]) for text in templates.values()), name


@pytest.mark.parametrize("area", AREAS)
def test_an_explanation_is_one_line_whatever_its_values_hold(area):
    for name, templates in catalog(area).items():
        if not any(spec for _, _, spec, _ in Formatter().parse(templates["en"])):
            values = dict.fromkeys(fields(templates["en"]), "two\nlines")
            assert "\n" not in explain(BadInput(f"{area}.{name}", **values))
