"""Reads one line below the heading as a command."""

import re
from collections.abc import Sequence
from dataclasses import replace

from companion.errors import BadInput
from companion.rules import moves
from companion.rules.commands import Enter, Misfit
from companion.rules.events import Ruling, Word
from companion.rules.moves import Move
from companion.rules.record import EMPTY_FIELD, PLAIN_WORD
from companion.rules.record.lines import Line, Quoted, listed_names, malformed, number_in
from companion.rules.record.names import Names
from companion.rules.rules import Rules

Words = Sequence[str]

_VERBS = ("play", "draw", "flip", "pass", "earn", "trade", "challenge", "out", "join", "leave")
VERBS = {form: verb for verb in _VERBS for form in (verb, verb + ("es" if verb == "pass" else "s"))}
MOVE_KEYWORDS = (
    "start",
    "underway",
    "missed",
    "reshuffle",
    "clear",
    "count",
    "counting",
    "confirm",
    "resume",
    "pile",
    "seats",
    "finish",
    "challenge",
)
FLAGS = ("!flagged", "!allowed", "!inferred", "!accepted", "!rejected", "!doubted", "!checked", "!late")
_VERDICT = re.compile(r"(?P<text>[a-z]+)(?P<invalid> invalid)?(?: (?!rare)(?P<reason>[a-z-]+))?(?P<rare> rare)?")


def command_of(line: Line, names: Names, rules: Rules) -> Enter:
    words, flags = list(line.words), set()
    while len(words) > 1 and words[-1].lower() in FLAGS and not isinstance(words[-1], Quoted):
        flags.add(words.pop().lower())
        line = Line(line.number, line.text.rpartition("!")[0], tuple(words))
    move, ruling = _move_of(line, names, rules)
    if flags & {"!accepted", "!rejected"}:
        if not isinstance(move, moves.Play):
            raise BadInput("games.not_a_play")
        move = replace(move, accepted="!accepted" in flags)
    misfit = Misfit.ALLOW if "!allowed" in flags else Misfit.FLAG if "!flagged" in flags else Misfit.REFUSE
    inferred, doubted, checked, late = (flag in flags for flag in ("!inferred", "!doubted", "!checked", "!late"))
    return Enter(move, misfit=misfit, ruling=ruling, inferred=inferred, doubted=doubted, checked=checked, late=late)


def actor_of(line: Line, names: Names) -> tuple[str, str, Words] | None:
    """The player, the verb and the words after it, if the line has that shape."""
    if line.keyword == "underway" and not isinstance(line.words[0], Quoted):
        return None  # its cards may spell a verb
    found = ((player, rest) for player, rest in names.leading(line.words) if rest and _is_verb(rest[0], line))
    return next(((player, VERBS[rest[0].lower()], rest[1:]) for player, rest in found), None)


def _is_verb(word: str, line: Line) -> bool:
    """Quotes mark a name, unless a spreadsheet has put them round every word."""
    return word.lower() in VERBS and (not isinstance(word, Quoted) or isinstance(line.words[0], Quoted))


def _move_of(line: Line, names: Names, rules: Rules) -> tuple[Move, Ruling | None]:
    if actor := actor_of(line, names):
        player, verb, rest = actor
        if verb == "join":
            player = names.joining(line.words[: -len(rest) - 1])
        if verb == "play":
            return _play(player, rest, rules)
        return _players_move(player, verb, rest, names, rules), None
    index = next((n for n, word in enumerate(line.words) if n and _is_verb(word, line)), 0)
    verb = VERBS[line.words[index].lower()] if index else ""
    newcomer = verb == "join" and (line.keyword not in MOVE_KEYWORDS or isinstance(line.words[0], Quoted) or index > 1)
    if line.keyword in MOVE_KEYWORDS and not newcomer:
        return _tables_move(line, names, rules), None
    if newcomer:
        return _players_move(" ".join(line.words[:index]), verb, line.words[index + 1 :], names, rules), None
    if verb:
        names.whole(line.words[:index])
    raise BadInput("records.not_understood", text=line.text[:60])


def _players_move(player: str, verb: str, rest: Words, names: Names, rules: Rules) -> Move:
    match verb, [word.lower() for word in rest]:
        case "flip", [_, *_]:
            return moves.Flip(player, rules.parse_cards(" ".join(rest)))
        case "trade", _:
            return moves.Trade(player, number_in(rest or ["1"], f"{player} trade 2"))
        case "earn", _:
            return moves.Earn(player, number_in(rest, f"{player} earn 12"))
        case "challenge", _:
            return _challenge(player, rest)
        case "join", ["after", _, *_]:
            return moves.Join(player, names.whole(rest[1:]))
        case "join", []:
            return moves.Join(player)
        case "draw", []:
            return moves.Draw(player)
        case "pass", []:
            return moves.Pass(player)
        case "out", []:
            return moves.Out(player)
        case "leave", []:
            return moves.Leave(player)
    raise malformed(f"{player} flip K" if verb == "flip" else f"{player} {verb}")


def _tables_move(line: Line, names: Names, rules: Rules) -> Move:
    keyword, rest = line.keyword, line.words[1:]
    match keyword:
        case "start" | "underway":
            return _start(keyword, rest, names, rules)
        case "missed":
            return moves.Missed(rules.parse_cards(" ".join(rest)))
        case "reshuffle" | "clear":
            return moves.Clear(number_in(rest, keyword) if rest else None)
        case "count":
            return moves.Count(names.counts(rest, "count Ann 3, Bob 5"))
        case "resume":
            return _resume(rest, names)
        case "confirm" | "counting":
            return moves.Confirm(names.counts(rest, f"{keyword} Ann 3, Bob 5"), agreed=keyword == "confirm")
        case "pile":
            return moves.Pile(0 if " ".join(rest).lower() == "empty" else number_in(rest, "pile 0"))
        case "seats":
            return moves.Seats(tuple(names.whole([name]) for name in listed_names(line)))
        case "challenge":
            return _challenge("", rest)
    if rest:
        raise malformed(keyword)
    return moves.Finish()


def _start(keyword: str, rest: Words, names: Names, rules: Rules) -> Move:
    index = next((n for n, word in enumerate(rest) if n and word.lower() == "first"), len(rest))
    text, first = " ".join(rest[:index]), names.whole(rest[index + 1 :]) if index < len(rest) else ""
    cards = () if text in ("", EMPTY_FIELD) else rules.parse_cards(text, placed=keyword == "underway")
    if keyword == "start" and len(cards) != 1:
        raise BadInput("records.start_one")
    return moves.Start(cards, first)


def _resume(rest: Words, names: Names) -> Move:
    example = "resume Ann 3, Bob 5, Ann"
    for index in range(2, len(rest)):
        if rest[index - 1][0].isdigit() and (turn := names.find(rest[index:])):
            return moves.Count(names.counts(rest[:index], example), turn)
    raise malformed(example)


def _challenge(player: str, rest: Words) -> Move:
    outcome = rest[0].lower() if rest and rest[0].lower() in ("stands", "falls") else ""
    if len(rest) > bool(outcome):
        raise malformed(f"{player} challenge falls".strip())
    return moves.Challenge(player, outcome == "stands" if outcome else None)


def _play(player: str, rest: Words, rules: Rules) -> tuple[Move, Ruling | None]:
    ruling = None
    if "=" in rest:
        rest, ruling = rest[: rest.index("=")], _ruling(rest[rest.index("=") + 1 :])
    if not rest:
        raise BadInput("records.no_cards")
    try:
        return moves.Play(player, rules.parse_cards(" ".join(rest), placed=True)), ruling
    except BadInput as error:
        if len(rest) == 1 or error.code == "games.no_slot":
            raise
    return moves.Play(player, rules.parse_cards(" ".join(rest[:-1]), placed=True), rest[-1].strip("()")), ruling


def _ruling(rest: Words) -> Ruling:
    word, *others = (_word(part.strip()) for part in " ".join(rest).split("|"))
    return Ruling(word, tuple(filter(None, others)))


def _word(text: str) -> Word | None:
    if text == EMPTY_FIELD:
        return None
    if not (found := _VERDICT.fullmatch(text.lower())):
        raise malformed("= FUN")
    return Word(found["text"].upper(), not found["invalid"], found["reason"] or PLAIN_WORD, bool(found["rare"]))
