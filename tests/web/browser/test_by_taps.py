import PIL.Image
import pytest
from playwright.sync_api import expect

from companion.rules.commands import Enter, Recount
from companion.rules.moves import Trade
from tools.browser import PHONE

pytestmark = pytest.mark.needs("chromium")

RECORD_SOUNDS = """
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (...when) { window.notes += 1; start.apply(this, when); };
"""


def test_wordspiel_from_start_to_winner_with_a_computer_and_a_phone_in_step(dashboard, screen):
    computer = screen(dashboard.listen().server.url)
    computer.open_sheet("Invite phones Everyone joins by QR code")
    computer.tap("Show the code")
    phone = screen(computer.page.locator("#link").text_content(), PHONE)
    computer.sees("1 phone has joined")
    computer.finish_sheet("Done")

    computer.tap("New game")
    computer.seat("Bob", "Ann")
    computer.page.get_by_role("radio", name="Bob").check()
    computer.page.get_by_role("checkbox", name="Help for learners").check()
    computer.house_rule("Rounds", 2)
    computer.house_rule("Cards each", 4)
    computer.tap("Play")
    phone.sees("Bob deals")
    phone.lay("First card", "F")
    computer.sees("Ann’s turn")

    computer.lay("Play", "UM")  # a slip, mended on the phone in two taps
    phone.open_sheet("Correct the letter M")
    phone.finish_sheet("N")
    computer.sees("FUN", "#word")

    phone.lay("Play", "ZQ")
    computer.sees("Does not count", "#verdict")
    computer.open_sheet("Challenge")
    computer.sees("Bob takes back Z and Q and draws one.", "#sheet")
    expect(phone.page.locator("#timer")).to_have_attribute("data-state", "stopped")
    computer.finish_sheet("Done")
    expect(phone.page.locator("#timer")).not_to_have_attribute("data-state", "stopped")
    phone.sees_hands(2, 5)

    computer.lay("Play", "IT")
    phone.sees("Round 1 is over")
    phone.tap("Bob: one more")
    phone.tap("That’s right")
    computer.sees_totals(0, 6)
    computer.sees("Ann deals")

    computer.lay("First card", "S")
    computer.sees("Bob’s turn")
    computer.tap("Draw")
    phone.sees_hands(4, 5)
    phone.tap("Undo")
    computer.sees_hands(4, 4)
    computer.lay("Play", "TONE")
    phone.sees("Time to count")
    phone.tap("That’s right")
    for device in (computer, phone):
        device.sees("Ann wins!")
        device.sees_totals(4, 6)

    computer.tap("Results")
    computer.sees("Best words")
    with computer.page.expect_download() as download:
        computer.tap("Save as a picture")
    with PIL.Image.open(download.value.path()) as picture:
        table = picture.convert("RGB").crop((70, 210, 1130, 1030))
    assert (247, 192, 74) in {colour for _, colour in table.getcolors(1 << 20)}  # the last word's gold cards


def test_otto_from_start_to_winner_on_a_phone(dashboard, screen):
    phone = screen(dashboard.listen().server.url + "new", PHONE)
    phone.page.get_by_role("radio", name="Otto").check()
    phone.seat("Ann", "Bob")
    phone.touch(phone.page.get_by_text("House rules", exact=True))
    phone.page.get_by_role("checkbox", name="Allow hints").check()
    phone.tap("Play")
    phone.lay("First card", "AIKK")

    phone.open_sheet("Best play")
    phone.key_in("STRS")
    phone.tap("Find words")
    phone.sees("There is a word of 6 letters that begins with S.", "#hints")
    assert "STAIRS" not in phone.sheet.inner_text()
    phone.touch(phone.page.get_by_text("Show me the word"))
    phone.sees("STAIRS 6 letters = 6", "#hints")
    phone.finish_sheet("Close")

    phone.open_sheet("Play")
    phone.key_in("STRS")
    phone.page.get_by_label("Mark under the left pair").select_option("x2")
    for _ in range(4):
        phone.tap("Place: to the left")
    phone.sees("STAIRS 6 letters x2 = 12", ".preview")
    phone.finish_sheet("Enter")
    phone.sees_totals(12, 0)
    phone.tap("STAIR · 10")
    phone.sees("5 letters x2 = 10", "#verdict")

    phone.tap("Pass")
    phone.sees_hands(3, 4)
    phone.open_sheet("The pile is empty")
    phone.finish_sheet("It is empty: end the game")
    phone.tap("That’s right")
    phone.sees("Ann wins!")
    phone.sees_totals(7, -4)


def test_a_turn_is_taken_with_the_keyboard_alone_and_the_focus_stays(dashboard, screen):
    computer = screen(dashboard.begin("F").listen().server.url)
    keyboard = computer.page.keyboard
    for _ in range(12):
        keyboard.press("Tab")
        if computer.page.evaluate("document.activeElement.innerText") == "Play":
            break
    keyboard.press("Enter")
    expect(computer.sheet).to_be_visible()
    keyboard.type("un\n")
    computer.sees("Bob’s turn")
    expect(computer.control("Play")).to_be_focused()


def test_sound_waits_for_a_tap_says_so_and_can_be_muted(dashboard, screen):
    phone = screen(dashboard.begin("F", "UN", seconds=0).listen().server.url + "home")
    # Chromium lets a test's pages play at once; this holds sound back until a tap, as Safari does.
    phone.page.add_init_script(
        "window.AudioContext = class extends AudioContext { constructor() { super(); this.suspend(); } };"
    )
    phone.page.add_init_script(RECORD_SOUNDS)
    phone.open(dashboard.server.url).sees("Tap for sound")
    phone.tap("Tap for sound")
    phone.sees("Sound on")
    assert phone.page.evaluate("notes") == 0  # turns from before the page was opened are not announced
    dashboard.play("ITE")
    expect(phone.page.locator("#announcement")).to_have_text("Bob plays unite.")
    played = phone.page.evaluate("notes")
    assert played > 0
    phone.tap("Sound on")
    phone.sees("Muted")
    dashboard.play("A")
    expect(phone.page.locator("#announcement")).to_contain_text("Cy plays")
    assert phone.page.evaluate("notes") == played


def test_the_screen_is_kept_awake_and_the_timer_warns_and_logs_nothing(dashboard, screen):
    now = [1000.0]
    dashboard.service.clock = lambda: now[0]
    computer = screen(dashboard.begin("F").listen().server.url + "home")
    computer.page.add_init_script("WakeLock.prototype.request = async (kind) => { window.keptAwake = kind; };")
    timer = computer.open(dashboard.server.url).page.locator("#timer")
    expect(timer).to_have_text("60")
    assert computer.page.evaluate("keptAwake") == "screen"
    for seconds, state in ((50, "late"), (20, "over")):
        now[0] += seconds
        expect(timer).to_have_attribute("data-state", state)
    assert dashboard.hands == [10, 10, 10]


def test_a_screen_says_when_the_computer_is_out_of_reach_and_catches_up(dashboard, screen):
    phone = screen(dashboard.begin("F").listen().server.url, PHONE)
    phone.context.set_offline(True)
    phone.sees("No connection")
    dashboard.play("UN")
    phone.context.set_offline(False)
    phone.sees("Bob’s turn")
    phone.sees("By taps")


def test_a_changed_count_is_in_the_log_whatever_is_tapped_next(dashboard, screen):
    dashboard.begin("F", "UN", hand=2, rounds=2).service.submit(Recount((("Ann", 3), ("Bob", 0), ("Cy", 9))))
    computer = screen(dashboard.listen().server.url)
    computer.lay("First card", "S")
    dashboard.play("O", "N", "G", "S")
    computer.sees_totals(4, 0, 10)
    for _ in range(2):
        computer.tap("Ann: one more")
    computer.tap("Done")
    computer.sees("New game")
    computer.open(f"{dashboard.server.url}games/{dashboard.id}").sees_totals(6, 0, 10)


def test_changed_counts_outlast_another_screens_trade_and_the_next_first_card(dashboard, screen):
    phone = screen(dashboard.begin("F", "UN", hand=2).listen().server.url, PHONE)
    phone.tap("Bob: one more")
    dashboard.service.submit(Enter(Trade("Cy")))
    phone.sees("Cy trades 1")
    phone.page.get_by_label("Cy", exact=True).fill("1")
    phone.sees_totals(0, 3, 1)
    phone.page.keyboard.type("2")
    phone.lay("First card", "S")
    phone.sees("Round 2 of 5".upper())
    phone.sees_totals(0, 3, 12)


@pytest.mark.parametrize(("game", "first", "label"), [("wordspiel", "F", "Draw"), ("otto", "ON-KA", "Pass")])
def test_a_double_tap_takes_one_turn(dashboard, screen, game, first, label):
    phone = screen(dashboard.begin(first, game=game).listen().server.url, PHONE)
    # The page's clock is held, so that the second tap comes 250 ms later however slowly the screen catches up.
    phone.page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => window.now ?? 0 })")
    phone.tap(label)
    phone.sees("Bob’s turn")
    phone.page.evaluate("window.now = 250")
    phone.tap(label)
    phone.page.evaluate("window.now = 2000")
    phone.open_sheet("More")
    assert len(dashboard.game.rounds[0].turns) == 1
    phone.finish_sheet("Close")
    phone.tap(label)
    phone.sees("Cy’s turn")
