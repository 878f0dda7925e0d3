import re
import shutil
from pathlib import Path

import pytest
from babel.messages.frontend import CommandLineInterface
from babel.messages.pofile import read_po, write_po

import companion
from companion import messages
from companion.errors import BadInput
from companion.games import catalog
from companion.messages import LOCALES, PLACEHOLDER, english, explain, say, screen_languages
from tests.support.dashboard import Dashboard

FOLDERS = {"shared": LOCALES} | {game.name: game.folder / "locales" for game in catalog.GAMES}
CODES = {code for folder in FOLDERS.values() for code in english(folder)}


def catalog_at(folder, language):
    with (folder / language / "LC_MESSAGES" / "messages.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.mark.parametrize("language", ["nl", "fr"])
@pytest.mark.parametrize("owner", FOLDERS)
def test_every_message_says_the_same_things_in_every_language(owner, language):
    translated = {message.context: message for message in catalog_at(FOLDERS[owner], language) if message.id}
    assert translated.keys() == english(FOLDERS[owner]).keys()
    for code, source in english(FOLDERS[owner]).items():
        message = translated[code]
        assert (message.id, message.fuzzy) == (source.id, False), code
        assert message.string and all(message.string), code
        assert {*PLACEHOLDER.findall("".join(message.string))} == {*PLACEHOLDER.findall("".join(source.id))}, code


def test_every_message_that_the_code_names_exists():
    root, areas = Path(companion.__file__).parents[1], {code.partition(".")[0] for code in CODES}
    paths = (path for top in ("companion", "calibration", "vision") for path in (root / top).rglob("*"))
    source = "\n".join(path.read_text(encoding="utf-8") for path in paths if path.suffix in (".py", ".html"))
    source = re.sub(r"""url_for\(\s*["'][^"']*["']""", "", source)
    named = set(re.findall(rf"""["']((?:{"|".join(areas)})\.[a-z_-]*[a-z])["'](?! ~)""", source))
    assert len(named) > 400
    assert {code for code in named - CODES if not code.endswith((".html", ".sqlite3"))} == set()


def test_an_explanation_is_one_line_whatever_its_values_hold():
    assert "“two lines”" in explain(BadInput("games.bad_word", text="two\nlines"))


def test_each_language_has_its_own_singular():
    assert [say("web_table.points", "en", count=n) for n in (-1, 0, 1, 2)] == [
        "-1 point",
        "0 points",
        "1 point",
        "2 points",
    ]
    assert [say("web_table.points", "nl", count=n) for n in (0, 1)] == ["0 punten", "1 punt"]
    assert [say("web_table.points", "fr", count=n) for n in (0, 1, 2)] == ["0 point", "1 point", "2 points"]


@pytest.fixture
def polish(tmp_path, monkeypatch):
    """As a translator begins it: with Babel's own command, and then a few messages, not all of them right."""
    folder = shutil.copytree(LOCALES, tmp_path / "locales")
    monkeypatch.setattr(messages, "LOCALES", folder)
    CommandLineInterface().run(["pybabel", "-q", "init", "-i", f"{folder}/messages.pot", "-d", str(folder), "-l", "pl"])
    translations = catalog_at(folder, "pl")
    by_code = {message.context: message for message in translations}
    by_code["web_start.title"].string = "Nowa gra"
    by_code["web_table.points"].string = ("{count} punkt", "{count} punkty", "{count} punktów")
    by_code["web_table.letters"].string = ("{count} litera", "", "")
    by_code["web_rules.title"].string = "Jak grać w {gra}"
    by_code["web.menu"].string = "Jadłospis"
    by_code["web.menu"].flags.add("fuzzy")
    with (folder / "pl" / "LC_MESSAGES" / "messages.po").open("wb") as file:
        write_po(file, translations)


def test_a_new_language_has_its_own_plurals_and_english_fills_its_gaps(polish):
    assert "pl" in screen_languages()
    assert [say("web_table.points", "pl", count=n) for n in (1, 22, 5)] == ["1 punkt", "22 punkty", "5 punktów"]
    assert say("web_table.letters", "pl", count=5) == "5 letters"
    assert say("web_rules.title", "pl", game="Otto") == "How to play Otto"
    assert say("web.menu", "pl") == "Menu"


def test_a_new_language_reaches_the_pages_with_no_code_and_no_word_list(polish, tmp_path):
    with Dashboard(tmp_path / "data") as dashboard:
        dashboard.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "pl-PL,en;q=0.5"
        start = dashboard.client.get("/new").text
        assert '<html lang="pl"' in start and "Nowa gra" in start and "Spin a spiral" in start
        assert re.findall(r'name="languages" value="(\w+)" checked', start) == ["en", "en"]
        assert "Polski" in dashboard.read("/menu")
        assert "PLANET" in dashboard.read("/rules/otto")
        assert "suitable" in dashboard.read("/words/verdict", word="apt")
        assert "Ann" in dashboard.begin("F", "UN").read("/games")
