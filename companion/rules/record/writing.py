"""Writes a game as a record, with every verdict, so that it comes to the same result under any word list."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime

from companion.rules import moves
from companion.rules.events import CHECKED, Ruling, Source, Word
from companion.rules.moves import Counts
from companion.rules.record import EMPTY_FIELD, PLAIN_WORD, RULE_NAMES, heading, move_lines
from companion.rules.record.lines import quoted
from companion.rules.record.names import loosely
from companion.rules.state import Game, Step

NameWriter = Callable[[str], str]

_RESERVED = {*heading.HEADING_KEYWORDS, *move_lines.MOVE_KEYWORDS, *move_lines.VERBS}


def write_record(game: Game, started: float | None = None) -> str:
    everyone = {*game.position.seats, *(step.player for step in game.steps if step.player)}
    plain = all(map(_is_plain, everyone)) and len(set(map(loosely, everyone))) == len(everyone)
    name: NameWriter = str if plain else quoted
    lines = list(_heading(game, started, name))
    if game.provisional:
        lines.append("# The scores are provisional.")
    for index, step in enumerate(game.steps):
        if isinstance(step.move, moves.Start):
            lines.append("")
        line = " ".join([_move(game, step, name), *_flags(game, step)])
        void = isinstance(step.move, moves.Challenge) and not game.position_before(index).can_challenge(step.move.play)
        lines.append(f"# {line}" if void else line)
    return "\n".join(lines) + "\n"


def _is_plain(name: str) -> bool:
    words = name.lower().split()
    return bool(re.fullmatch(r"[^\W\d][\w '’.-]*", name)) and not any(w in _RESERVED or w[0].isdigit() for w in words)


def _heading(game: Game, started: float | None, name: NameWriter) -> Iterator[str]:
    house = game.header.house
    yield f"game {game.header.game}"
    yield f"format {game.header.edition}"
    if started is not None:
        yield f"date {datetime.fromtimestamp(int(started)).astimezone()}"
    yield f"players {', '.join(map(name, game.header.players))}"
    yield f"language {', '.join(house.languages)}"
    for setting in ("rounds", "hand", "deck", "seconds"):
        if setting in game.rules.settings:
            yield f"{setting} {getattr(house, setting)}"
    for setting, counts in (("hand", house.own_hands), ("seconds", house.own_seconds)):
        yield from (f"{setting} {name(player)} {count}" for player, count in counts if player in game.position.seats)
    yield from (f"rule {rule}" for rule, setting in RULE_NAMES.items() if getattr(house, setting))


def _move(game: Game, step: Step, name: NameWriter) -> str:
    cards = game.rules.write_cards(step.cards)
    words = [name(step.player), step.action] if step.player else [step.action]
    match step.move:
        case moves.Start(laid, first):
            words = ["start" if len(laid) == 1 else "underway", cards or EMPTY_FIELD, first and f"first {name(first)}"]
        case moves.Play(named=named):
            words += [cards, named, "=", _ruling(step.entry.ruling)]
        case moves.Flip():
            words.append(cards)
        case moves.Missed():
            words.append("-".join(cards) if cards.lower() in move_lines.VERBS else cards)
        case moves.Trade(count=count) | moves.Pile(count) | moves.Earn(points=count):
            words.append(str(count))
        case moves.Challenge(stands=stands):
            words.append("stands" if stands else "falls")
        case moves.Clear(keep):
            words = [game.rules.clear_word, str(keep or "")]
        case moves.Confirm(hands, agreed=False):
            words = ["counting", _counts(hands, name)]
        case moves.Count(hands, turn) if turn:
            words = ["resume", f"{_counts(hands, name)}, {name(turn)}"]
        case moves.Count(hands) | moves.Confirm(hands):
            words.append(_counts(hands, name))
        case moves.Join(after=after) if after:
            words.append(f"after {name(after)}")
        case moves.Seats(players):
            words.append(", ".join(map(name, players)))
    return " ".join(filter(None, words))


def _flags(game: Game, step: Step) -> Iterator[str]:
    if isinstance(step.move, moves.Play) and step.move.accepted is not None and not game.challenge_of(step):
        yield "!accepted" if step.move.accepted else "!rejected"
    if step.entry.source is Source.INFERRED and isinstance(step.move, moves.Turn):
        yield "!inferred"
    if step.entry.doubted:
        yield "!doubted"
    if CHECKED in step.entry.pinned:
        yield "!checked"
    if step.entry.allowed:
        yield "!allowed"
    if step.entry.late:
        yield "!late"
    if step.fault:
        yield "!flagged"


def _counts(hands: Counts, name: NameWriter) -> str:
    return ", ".join(f"{name(player)} {count}" for player, count in hands)


def _ruling(ruling: Ruling) -> str:
    return " | ".join(map(_word, (ruling.word, *ruling.others)))


def _word(word: Word | None) -> str:
    if word is None:
        return EMPTY_FIELD
    remarks = {"invalid": not word.valid, word.reason: word.reason != PLAIN_WORD, "rare": word.rare}
    return " ".join([word.text, *(remark for remark, applies in remarks.items() if applies)])
