"""Reads the lines above the first move: the game, the players and the house rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.header import SWITCHES, Header
from companion.rules.record import RECORD_FORMAT, RULE_NAMES
from companion.rules.record.lines import Line, Quoted, blamed, listed_names, malformed, number_in
from companion.rules.record.move_lines import actor_of
from companion.rules.record.names import Names
from companion.rules.setup import MOST_CARDS, clean_name, clean_players, new_header

MOST_LINES = 200
HEADING_KEYWORDS = (
    "format",
    "date",
    "game",
    "players",
    "rounds",
    "hand",
    "deck",
    "seconds",
    "language",
    "languages",
    "rule",
    "rules",
)
LANGUAGE_NAMES = {"english": "en", "dutch": "nl", "nederlands": "nl", "french": "fr", "français": "fr"}


@dataclass
class Heading:
    game: str
    players: tuple[str, ...] = ()
    house: dict[str, Any] = field(default_factory=dict)
    own_rules: dict[str, int] = field(default_factory=dict)  # who has cards or seconds of their own, on which line
    edition: int = RECORD_FORMAT
    date: datetime | None = None

    def read(self, line: Line) -> None:
        keyword, rest = line.keyword, line.words[1:]
        match keyword:
            case "game" if " ".join(rest).lower() == self.game:  # the first was the title
                pass
            case "game" | "players":
                raise BadInput("records.repeated", keyword=keyword)
            case "format":
                self.edition = max(1, number_in(rest, f"format {RECORD_FORMAT}"))
            case "date":
                self.date = _date(line)
            case "language" | "languages":
                self._set("languages", tuple(LANGUAGE_NAMES.get(word.lower(), word.lower()) for word in rest))
            case "rule" | "rules":
                self._switch_on(rest)
            case "hand" | "seconds" if len(rest) > 1:
                known = Names(self.players).find(rest[:-1], exactly=isinstance(rest[0], Quoted))
                player = known or clean_name(" ".join(rest[:-1]))
                name = "own_hands" if keyword == "hand" else "own_seconds"
                if player in dict(self.house.get(name, ())):
                    raise BadInput("records.repeated", keyword=f"{keyword} {player}")
                self.house[name] = (*self.house.get(name, ()), (player, _amount(keyword, rest[-1:])))
                self.own_rules[player] = line.number
            case "rounds" | "hand" | "deck" | "seconds":
                self._set(keyword, _amount(keyword, rest))

    def header(self, **instead: Any) -> Header:
        settings = catalog.find(self.game).rules.settings
        unnamed = {name: False for name in SWITCHES if name in settings}  # whatever the start page offers first
        house = unnamed | self.house | {name: value for name, value in instead.items() if name in settings}
        return replace(new_header(self.game, self.players, **house), edition=self.edition)

    def _set(self, name: str, value: object) -> None:
        if self.house.setdefault(name, value) != value:
            raise BadInput("records.repeated", keyword=name)

    def _switch_on(self, words: Sequence[str]) -> None:
        names = [word.lower().replace("_", "-") for word in words]
        for name in ["-".join(names)] if not names or "-".join(names) in RULE_NAMES else names:
            if name not in RULE_NAMES:
                raise BadInput("records.unknown_rule", rule=name, known=", ".join(RULE_NAMES))
            self.house[RULE_NAMES[name]] = True


def read_heading(lines: list[Line]) -> tuple[Heading, Header, list[Line]]:
    """The heading, its header, and the lines that are left."""
    game_line = _game_line(lines)
    start = lines.index(game_line)
    below = lines[start + 1 :]
    players_line = next((line for line in below + lines[:start] if line.keyword == "players"), None)
    if players_line is None:
        raise BadInput("records.no_players")
    with blamed(players_line.number):
        heading = Heading(game_line.words[1].lower(), clean_players(listed_names(players_line)))
    names = Names(heading.players)
    count = next(
        (n for n, line in enumerate(below) if line.keyword not in HEADING_KEYWORDS or actor_of(line, names)), len(below)
    )
    above = [line for line in lines[:start] if _is_setting(line)]  # the rest is a title
    deck_line = players_line
    for read, line in enumerate(above + below[:count]):
        with blamed(line.number):
            if read == MOST_LINES:
                raise BadInput("records.long_heading", most=MOST_LINES)
            if line is not players_line:
                heading.read(line)
                heading.header(deck=MOST_CARDS)
        if line.keyword == "deck" or (line.keyword == "hand" and "deck" not in heading.house):
            deck_line = line
    with blamed(deck_line.number):
        return heading, heading.header(), below[count:]


def _game_line(lines: list[Line]) -> Line:
    """Checks the format first, since a newer one may have other games."""
    for line in lines:
        if line.keyword == "format" and len(line.words) == 2 and line.words[1][0].isdigit():
            with blamed(line.number):
                if (version := number_in(line.words[1:], "format 1")) > RECORD_FORMAT:
                    raise BadInput("records.newer", version=version)
    candidates = [line for line in lines if line.keyword == "game" and len(line.words) == 2]
    for line in candidates:
        if line.words[1].lower() in catalog.NAMES:
            return line
    for line in candidates[-1:]:
        with blamed(line.number):
            catalog.find(line.words[1])
    raise BadInput("records.no_game", known=", ".join(catalog.NAMES))


def _is_setting(line: Line) -> bool:
    brief = len(line.words) == 2 or (line.keyword.startswith("language") and all(len(w) == 2 for w in line.words[1:]))
    title = line.keyword in ("game", "players", "date") or (
        line.keyword == "format" and not line.words[-1][0].isdigit()
    )
    return line.keyword in HEADING_KEYWORDS and brief and not title


def _date(line: Line) -> datetime:
    try:
        date = datetime.fromisoformat(line.text[len(line.keyword) :].strip('",;: \t')).astimezone()
        if date.timestamp() >= 0:
            return date
    except (ValueError, OverflowError, OSError):
        pass
    raise malformed("date 2026-12-29 20:15")


def _amount(keyword: str, words: Sequence[str]) -> int:
    no_timer = keyword == "seconds" and " ".join(words).lower() in ("off", "none")
    return 0 if no_timer else number_in(words, f"{keyword} 10")
