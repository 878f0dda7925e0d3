"""The ways in which a story can go on after an act. Each constant is the cost of something that people do."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.referee.wordspiel.acts import Act
from companion.referee.wordspiel.story import Deed, Kind, Story
from companion.referee.wordspiel.turns import STRANGE, laying, lifting, whose_turn

DRAW = 1.5
IDLE = 2.0  # a reach that changes nothing
TRADE = 3.3
FAILED_CHALLENGE = 3.0
UNSEEN_DRAW = 2.5  # while the camera was away
SHUFFLING = 0.6
SAME_VISIT_S = 4.0
TRADES_A_ROUND = 3
STORIES = 20
HOPELESS = 12.0


def go_on(stories: Sequence[Story], act: Act, challenge_penalty: bool) -> tuple[Story, ...]:
    """The likeliest stories, best first. Of those that have come to the same thing, one is enough."""
    longer: list[Story] = []
    for story in stories:
        bound = min((one.cost for one in longer), default=math.inf) + HOPELESS
        longer += [one for one in _told(story, act, challenge_penalty, bound) if one.cost <= bound]
    longer.sort(key=lambda one: one.cost)
    kept: dict[object, Story] = {}
    for story in longer:
        if len(kept) == STORIES or story.cost > longer[0].cost + HOPELESS:
            break
        turns = tuple((deed.kind, deed.player, deed.cards) for deed in story.deeds[-12:] if deed.kind is not Kind.TRADE)
        seats = tuple((seat.player, round(seat.bearing / 45)) for seat in story.seats.known)
        kept.setdefault((turns[-6:], story.turn, tuple(story.hands.values()), story.raised, seats), story)
    return tuple(kept.values())


def _told(story: Story, act: Act, challenge_penalty: bool, bound: float) -> Iterator[Story]:
    if act.unseen and not act.laid:
        yield story
        if not story.over:
            yield story.adding(Deed(act.id, Kind.DRAW, story.turn, time=act.time, inferred=True)).paying(UNSEEN_DRAW)
        return
    seat_costs = {player: story.seats.cost(player, act.bearing) for player in story.players}
    anyone = min(seat_costs.values())
    for start in _with_older_cards(story, act):
        for player, cost in seat_costs.items():
            if start.cost + cost > bound - 1:
                continue
            for one in _by(start.paying(cost), act, player, challenge_penalty):
                is_news = one.deeds != start.deeds
                yield (
                    one.but(seats=one.seats.learned(player, act.bearing))
                    if is_news and act.bearing is not None
                    else one
                )
        if not act.laid and not act.lifted:
            yield start.paying(anyone + _idle_cost(start, act))


def _by(story: Story, act: Act, player: str, challenge_penalty: bool) -> Iterator[Story]:
    if act.laid:
        for lifted in lifting(story, act, player) if act.lifted else [story]:
            yield from laying(lifted, act, player)
    elif act.lifted:
        for lifted in lifting(story, act, player):
            yield lifted.paying(0 if lifted.stirred else act.took_none)
            if lifted.taken_up or player in lifted.owed:
                yield from _taking(lifted.paying(act.took), act, player, False)
    elif act.kept is None and not act.found:
        yield from _taking(story.paying(act.took), act, player, challenge_penalty)


def _with_older_cards(story: Story, act: Act) -> Iterator[Story]:
    """A reshuffle, or a card that was overlooked. That one belongs with its neighbour on either side."""
    if act.kept is not None:
        story = replace(story, stirred=True)
        clear = next((deed for deed in story.deeds[::-1] if deed.kind is Kind.CLEAR or deed.cards), None)
        if clear and clear.kind is Kind.CLEAR:
            story = story if clear.tapped else story.changing(clear, replace(clear, count=act.kept))
        elif not story.over and 0 < act.kept <= len(act.chain) - 4:
            story = story.adding(Deed(f"{act.id}-clear", Kind.CLEAR, count=act.kept))
    stories = [story]
    for key in act.found:
        index = act.chain.index(key)
        beside = set(act.chain[index - 1 : index + 2])
        stories = [
            one.changing(deed, replace(deed, kind=Kind.PLAY, cards=(*deed.cards, key), unseen=deed.unseen[1:]))
            .holding(deed.player, -(deed.kind is Kind.FLIP) - (not deed.unseen))
            .paying(3.0 * (deed.kind is Kind.FLIP) + deed.spells)
            for one in stories
            for deed in one.deeds[1:]
            if beside.intersection(deed.cards) and not deed.withdrawn
        ] or stories
    yield from stories


def _idle_cost(story: Story, act: Act) -> float:
    if story.over or act.kept is not None or act.found:
        return 0.0
    return SHUFFLING if story.stirred else IDLE + act.took_none


def _taking(story: Story, act: Act, player: str, challenge_penalty: bool) -> Iterator[Story]:
    """The player took a card from the deck, and laid none."""
    taken_up, last = story.taken_up, story.last_turn
    if player in story.owed:
        index = story.owed.index(player)
        yield replace(story, owed=story.owed[:index] + story.owed[index + 1 :])
        return
    if taken_up and taken_up.player == player and taken_up.kind is Kind.PLAY:
        yield story.fallen(taken_up).paying(0.3 + 3.0 * bool(taken_up.skipped))
        if not taken_up.skipped:
            return
    if story.over:
        return
    deed = Deed(act.id, Kind.DRAW, player, time=act.time)
    for ready, skipped in whose_turn(story, act, player):
        if not skipped:
            yield ready.adding(deed).paying(DRAW)
    if last and last.player == player and not last.cards and act.time - last.time < SAME_VISIT_S:
        yield story.paying(IDLE)  # the same draw, seen in two parts
    if player != story.turn or last is None:
        traded = sum(deed.kind is Kind.TRADE and deed.player == player for deed in story.deeds)
        yield (
            story.adding(replace(deed, kind=Kind.TRADE)).paying(TRADE)
            if traded < TRADES_A_ROUND
            else story.paying(STRANGE)
        )
    if (
        challenge_penalty
        and story.deeds[-1].kind is Kind.PLAY
        and story.deeds[-1].player != player
        and not story.raised
    ):
        yield story.adding(replace(deed, kind=Kind.STOOD)).holding(player, 1).paying(FAILED_CHALLENGE)
