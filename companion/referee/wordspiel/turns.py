"""How laid and lifted cards can fit into a story. Each constant is the cost of something that people do."""

from collections.abc import Iterator
from dataclasses import replace

from companion.referee.wordspiel.acts import Act
from companion.referee.wordspiel.story import Deed, Kind, Story

PLAY, SINGLE_CARD, FLIP = 0.8, 1.8, 2.2
NO_WORD = 2.0
FURTHER_CARDS = 1.5  # in another reach
MISSED_DRAW = 4.8
MISSED_PENALTY = 3.5
OUT_OF_TURN = 5.0
OTHER_STARTER = 3.5
MISCOUNTED = 6.0
CHANGE_OF_MIND, BLUFF_LIFTED, HELPING_HAND = 3.0, 0.5, 2.0
STRANGE = 6.0  # the story has no explanation
QUICK_S = 2.5  # too soon after a turn for a draw to have gone unseen
PROMPT_S = 8.0


def whose_turn(story: Story, act: Act, player: str) -> Iterator[tuple[Story, str]]:
    """The ways in which this player can come to take a new turn, each with whoever is skipped by it."""
    taken_up = story.taken_up
    if taken_up and taken_up.kind is Kind.PLAY and not taken_up.skipped and player != taken_up.player:
        unpaid = story.fallen(taken_up, inferred=True).paying(MISSED_PENALTY + NO_WORD * taken_up.spells)
        yield from whose_turn(unpaid, act, player)
    story = story.settled()
    last = story.last_turn
    if story.over:
        if story.closed:
            return
        out = next(name for name, held in story.hands.items() if not held)
        story = _recounted(story, f"{act.id}-more", out, 1)
    if player == story.turn:
        yield story, ""
    elif last is None and not story.deeds[0].tapped and (story.seats.knows(player) or story.seats.knows(story.turn)):
        start = story.deeds[0]
        yield replace(story.changing(start, replace(start, player=player)), turn=player).paying(OTHER_STARTER), ""
    elif not act.unseen:
        drew, skipped = story.paying(2.0 * bool(last and act.time - last.time < QUICK_S)), 0
        while drew.turn != player:
            skipped += 1
            draw = Deed(f"{act.id}-drew{skipped}", Kind.DRAW, drew.turn, time=act.time, inferred=True)
            drew = drew.adding(draw).paying(MISSED_DRAW)
        yield drew, ""
        yield story.paying(OUT_OF_TURN + 0.7 * skipped), story.turn


def laying(story: Story, act: Act, player: str) -> Iterator[Story]:
    """The same letter in the same place is the lifted card put back, or else another player's card."""
    last, back = story.last_laid, story.raised.intersection(act.laid)
    if last and back:
        again = story.but(raised=story.raised - back).holding(last.player, -len(back) * (last.kind is Kind.PLAY))
        yield from _laying(again.paying(HELPING_HAND * (player != last.player)), act, player)
    if not (last and back) or player != last.player:
        yield from _laying(story, act, player)


def _laying(story: Story, act: Act, player: str) -> Iterator[Story]:
    last = story.last_laid
    known = story.keys
    story = story.paying(4.0 * bool(last and known.intersection(last.cards) - set(act.chain)))
    new = tuple(key for key in act.laid if key not in known)
    awaited = next((deed for deed in story.deeds if deed.unseen and not deed.withdrawn), None)
    if not new:
        yield story
    elif awaited:
        yield from _awaited(story, act, player, awaited, new)
    else:
        yield from _further(story, act, player, new)
        yield from _new_turn(story, act, player, new)
        spells = act.word > len(new)
        yield story.paying(3.5 + 4 * spells if story.over else STRANGE + 4 + 3 * spells)


def _awaited(story: Story, act: Act, player: str, deed: Deed, new: tuple[int, ...]) -> Iterator[Story]:
    """A person tapped these cards before the camera saw them, or else tapped ones that it will never see."""
    faces = act.faces[-len(new) :]
    count = min(len(new), len(deed.unseen))
    wrong = sum(said != seen for said, seen in zip(deed.unseen, faces, strict=False))
    seen = story.changing(deed, replace(deed, cards=deed.cards + new[:count], unseen=deed.unseen[count:]))
    seen = seen.paying(2.5 * wrong + 2.0 * (player != deed.player))
    if count == len(new):
        yield seen
    else:
        yield from laying(seen, act, player)
    yield from laying(story.changing(deed, replace(deed, unseen=())).paying(2.0), act, player)


def _further(story: Story, act: Act, player: str, new: tuple[int, ...]) -> Iterator[Story]:
    """The player's turn was not over yet."""
    last = story.last_turn
    if last is None or last.player != player or last.withdrawn or story.closed or story.taken_up:
        return
    if act.unseen and (last.spells or last.inferred):
        return
    slow = 1.5 * (act.time - last.time > PROMPT_S + len(new))
    if last.kind is Kind.DRAW and len(new) == 1 and not last.tapped:
        flip = replace(last, kind=Kind.FLIP, cards=new, time=act.time, inferred=False)
        yield story.changing(last, flip).holding(player, -1).paying(FURTHER_CARDS + 1 + 2 * slow)
    if last.kind is Kind.PLAY and not any(deed.kind is Kind.STOOD for deed in story.deeds[-1:]):
        story = story.settled()
        last = story.last_turn or last
        longer = replace(last, cards=last.cards + new, time=act.time, spells=act.word > len(last.cards + new))
        cost = (
            FURTHER_CARDS
            + slow
            + NO_WORD * (not longer.spells)
            - NO_WORD * (not last.spells)
            + 4.0 * (last.tapped or last.inferred)
        )
        if story.hands[player] < len(new):
            story = _recounted(story, f"{act.id}-more", player, len(new), before=last)
        yield story.changing(last, longer).holding(player, -len(new)).paying(cost + min(act.took_none, 1.5))


def _new_turn(story: Story, act: Act, player: str, new: tuple[int, ...]) -> Iterator[Story]:
    taken_up, spells = story.taken_up, act.word > len(new)
    name = taken_up.id if taken_up and taken_up.player == player and not taken_up.skipped else act.id
    for ready, skipped in whose_turn(story, act, player):
        deed = Deed(name, Kind.PLAY, player, new, act.time, spells=spells, skipped=skipped, inferred=act.unseen)
        if len(new) == 1:
            yield ready.adding(replace(deed, kind=Kind.FLIP)).paying(FLIP + act.took + 0.5 + 0.4 * spells)
        cost = SINGLE_CARD + act.took_none if len(new) == 1 else PLAY + min(act.took_none, 1.5)
        if ready.hands[player] < len(new):
            ready = _recounted(ready, f"{act.id}-held", player, len(new))
        yield ready.adding(deed).paying(cost + NO_WORD * (not spells))


def _recounted(story: Story, name: str, player: str, held: int, before: Deed | None = None) -> Story:
    """The player must have had more cards than were counted: at least this many."""
    count = Deed(name, Kind.COUNT, player, count=held + (len(before.cards) if before else 0), inferred=True)
    story = story.changing(before, count, before) if before else story.adding(count)
    return story.holding(player, held - story.hands[player]).paying(MISCOUNTED)


def lifting(story: Story, act: Act, player: str) -> Iterator[Story]:
    last, lifted = story.last_laid, story.keys.intersection(act.lifted)
    if not lifted:  # a play that a person has struck or challenged
        yield story
        return
    takes_back = last is not None and lifted.issubset(last.cards) and not story.closed
    if last and takes_back:
        raised = replace(story, raised=story.raised | lifted, raised_at=act.time)
        cost = (CHANGE_OF_MIND if last.spells and not last.skipped else BLUFF_LIFTED) * (not story.raised)
        cost += (
            HELPING_HAND * (player != last.player) + 3.0 * (last != story.last_turn) + 2.0 * (last.kind is Kind.FLIP)
        )
        yield raised.holding(last.player, len(lifted) * (last.kind is Kind.PLAY)).paying(cost)
    # Otherwise the cards are being swept up, or are only out of sight.
    cost = 0.0 if story.stirred else 1.5 * takes_back if story.over else STRANGE + 2.0 * takes_back
    yield replace(story, stirred=True).paying(cost)
