"""What best separates the accounts that give another score, in the players' terms."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from companion.referee.contract import Message, Question, message
from companion.referee.hypothesis import Hypothesis
from companion.referee.search import shares
from companion.referee.sheet import gist, version
from companion.rules.moves import (
    Challenge,
    Clear,
    Confirm,
    Count,
    Move,
    Out,
    Pile,
    Play,
    Start,
    Trade,
    Turn,
    action_of,
    player_of,
)
from companion.rules.rules import Rules
from companion.rules.state import Step

MOST_CHOICES = 4
NEGLIGIBLE = 0.004


@dataclass(frozen=True)
class Dispute:
    """One entry on which accounts differ."""

    entry: str
    sides: tuple[tuple[Hypothesis, ...], ...]  # those that agree on it, with the best account's side first
    chance: float  # that it is wrong there, and the score with it
    anchor: Step  # that entry in the best account, or else the one before its place

    def question(self, rules: Rules) -> Question:
        steps = [version(side[0], self.entry) for side in self.sides]
        known = next(filter(None, steps))
        choices = (_choice(step, known, rules) for step in steps)
        sheet = next(side[0].sheet for side, step in zip(self.sides, steps, strict=True) if step)
        earlier = next((step for step in reversed(sheet[: sheet.index(known)]) if step.cards), None)
        text = message("referee.what_happened")
        if earlier and earlier.player:
            text = message("referee.what_happened_after", player=earlier.player, cards=_written(earlier, rules))
        picture = self.anchor if self.anchor.cards else earlier
        return Question(self.entry, text, (*choices, message("referee.something_else")), picture.id if picture else "")


def dispute(beam: Sequence[Hypothesis]) -> Dispute | None:
    """The entry whose answer would leave the least doubt about the score; of equals, the earliest."""
    weighed = [
        (one, share) for one, share in zip(beam, shares(beam), strict=True) if share > NEGLIGIBLE or one is beam[0]
    ]
    best, common = beam[0], _common_steps([one for one, _ in weighed])
    if not best.sheet or all(one.stake == best.stake for one, _ in weighed):
        return None
    tails = [{step.id: gist(step.move) for step in one.sheet[common:]} for one, _ in weighed]
    found = []
    for entry in dict.fromkeys(entry for tail in tails for entry in tail):
        sides: dict[Hashable, list[tuple[Hypothesis, float]]] = defaultdict(list)
        for tail, account in zip(tails, weighed, strict=True):
            sides[tail.get(entry)].append(account)
        first, *others = sides.values()
        chance = sum(share for side in others for one, share in side if one.stake != best.stake)
        if chance:
            others.sort(key=lambda side: -sum(share for _, share in side))
            left = round(sum(map(_doubt_within, sides.values())), 3)
            found.append((left, moment(entry), entry, chance, [first, *others][:MOST_CHOICES]))
    if not found:
        return None
    _, _, entry, chance, chosen = min(found, key=lambda one: one[:3])
    earlier = (step for step in reversed(best.sheet) if moment(step.id) <= moment(entry))
    anchor = version(best, entry) or next(earlier, best.sheet[0])
    return Dispute(entry, tuple(tuple(one for one, _ in side) for side in chosen), chance, anchor)


def described(step: Step, rules: Rules) -> Message:
    move: Move = step.move
    values: dict[str, str | int] = {"player": player_of(move), "cards": _written(step, rules)}
    code = action_of(move)
    if isinstance(move, Play) and rules.words_score:
        code, values["points"] = "play_for", step.points
    elif isinstance(move, Challenge):
        values["player"] = step.position.before(step.position.turn)
    elif isinstance(move, Trade | Pile):
        values["count"] = move.count
    elif isinstance(move, Count | Confirm):
        code, values["hands"] = "count", ", ".join(f"{player} {count}" for player, count in move.hands)
    elif isinstance(move, Start):
        code, values["player"] = "joined" if len(move.cards) > 1 else code, step.position.turn
    elif not isinstance(move, Turn | Clear | Out):
        code = "other"
    return message(f"referee.did_{code}", **values)


def _choice(step: Step | None, known: Step, rules: Rules) -> Message:
    if step:
        return described(step, rules)
    player = dict(described(known, rules).values)["player"]
    if known.cards and player:
        return message("referee.no_turn_of_its_own", cards=_written(known, rules))
    return message("referee.did_nothing", player=player) if player else message("referee.nothing")


def _written(step: Step, rules: Rules) -> str:
    """As the cards look, without the places that a record gives."""
    return (
        " ".join(card.face for card in step.cards) if rules.words_score else "".join(card.face for card in step.cards)
    )


def _doubt_within(side: list[tuple[Hypothesis, float]]) -> float:
    stakes: dict[Hashable, float] = defaultdict(float)
    for one, share in side:
        stakes[one.stake] += share
    return sum(stakes.values()) - max(stakes.values())


def _common_steps(hypotheses: Sequence[Hypothesis]) -> int:
    first, count = hypotheses[0].sheet, min(len(one.sheet) for one in hypotheses)
    while count and any(one.sheet[count - 1] is not first[count - 1] for one in hypotheses):
        count -= 1
    return count


def moment(entry: str) -> float:
    """The camera's entries are named after the time of their evidence."""
    tenths = entry[1:].partition("-")[0]
    return int(tenths) / 10 if entry[0] == "c" and tenths.isdigit() else 0.0
