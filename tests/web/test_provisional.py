import pytest

from companion.referee.contract import Question, message
from companion.rules.commands import Doubt, Enter
from companion.rules.events import Source
from companion.rules.moves import Confirm
from companion.store.pictures import Pictures, turn_picture
from tests.support.phone import Phone

SOMETHING_ELSE = message("referee.something_else")


def test_every_screen_marks_a_doubted_score_and_a_tap_settles_it(dashboard):
    dashboard.begin("C", "AT", hand=2, rounds=1)
    play = dashboard.game.last_turn.id
    dashboard.service.submit(Doubt(play, source=Source.CAMERA))
    screens = ("/table", "/games", f"/games/{dashboard.id}")
    assert all("Provisional" in dashboard.read(screen) for screen in screens)
    assert "Ann wins, provisionally" in dashboard.read("/table")
    assert '"total","","","","",0,"yes"' in dashboard.client.get(f"/games/{dashboard.id}/export.csv").text
    assert "This turn is right" in dashboard.read("/table/entries/unsettled")
    dashboard.post(f"/table/entries/{play}/right")
    assert not any("rovisional" in dashboard.read(screen) for screen in screens)


def test_the_table_names_the_hands_that_the_camera_counted_differently(dashboard):
    dashboard.begin("C", "AT", hand=2)
    dashboard.service.submit(Enter(Confirm((("Bob", 3), ("Cy", 2))), source=Source.CAMERA))
    page = dashboard.read("/table")
    assert "The camera counted the leftover cards. Bob has 3, where the turns gave 2. A Ann" in page


def test_a_question_shows_the_picture_of_the_turn_that_it_is_about(dashboard):
    turn, yes = dashboard.begin("F", "UN").game.last_turn.id, message("web_table.yes")
    Pictures(dashboard.service.data_dir / "pictures").save(dashboard.id, turn_picture(turn), b"\xff\xd8\xff\xd9")
    dashboard.service.current.session.question = Question("q", yes, (yes,), turn)
    assert Phone(dashboard).page.select_one(".prompt img")["src"].endswith(f"/turns/{turn}.jpg")


@pytest.mark.parametrize(
    ("game", "first", "play", "number", "mended"),
    [("wordspiel", "F", "U_", 2, "FUN"), ("otto", "AI-ER", "ST-_S@-2", 1, "STAINSER")],
)
def test_a_question_about_an_unread_letter_leads_to_its_keys(dashboard, game, first, play, number, mended):
    turn = dashboard.begin(first, play, game=game).game.last_turn.id
    text = message("referee.which_letter", number=number, cards=play)
    dashboard.service.current.session.question = Question("q", text, (SOMETHING_ELSE,), turn)
    Phone(dashboard).tap("Correct it").tap("N", -1)
    assert dashboard.sequence == mended


@pytest.mark.parametrize(("pictured", "sheet"), [(True, "Correct: Ann plays"), (False, "Get back in step")])
def test_something_else_opens_the_sheet_on_which_to_say_what(dashboard, pictured, sheet):
    turn = dashboard.begin("F", "UN").game.last_turn.id
    choices = message("referee.nothing"), SOMETHING_ELSE
    asked = Question("q", message("referee.what_happened"), choices, turn if pictured else "")
    dashboard.service.current.session.question = asked
    assert Phone(dashboard).tap("Something else: I will correct it").says("#sheet-title") == sheet
    assert not Phone(dashboard).tap("Nothing happened").page.select("#sheet-title")


def test_a_play_with_an_unread_card_is_not_said_not_to_count(dashboard):
    dashboard.begin("AI-ER", "ST-_S@-2", game="otto")
    assert Phone(dashboard).says(".last-word .badge") == "The table decides"
