"""What an arm tells: whose it was, for whom it acted, and whether it took a card from the deck."""

import math

from companion.referee.evidence import Evidence
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.seats import SOMEBODY, SPREAD
from companion.referee.weights import Cues
from vision.observation import Reach, apart

LONG_AT_DECK_S = 1.9
COARSE_S = 0.6  # with more between frames, a visit to the deck can fall between two
AT_ONCE_S = 1.5
STRAY_ARM = 0.005  # the density of an arm whose side was mistaken
AT_DECK = 0.03  # below this, an arm that changed nothing is not worth a thought


class WhoseArm:
    def __init__(self, player: Player, evidence: Evidence) -> None:
        self._player, self._evidence = player, evidence

    def by_anyone(self, one: Hypothesis, reach: Reach) -> Hypothesis:
        if reach.bearing is None or (reach.at_deck < AT_DECK and not reach.laid):
            return one
        chances = one.seats.likelihoods(one.position.players, reach.bearing, reach.colours).values()
        return self._player.charged(one, {"seat": -math.log(sum(chances) / len(chances) + 10 * STRAY_ARM)})

    def by(self, one: Hypothesis, player: str, reach: Reach | None, *, goes_on: bool = False) -> list[Hypothesis]:
        """The arm was this player's own, or that of someone who could reach better; the likelier first."""
        players, seats = one.position.players, one.seats
        if reach is None or reach.bearing is None or player not in players:
            return [one]
        chances = seats.likelihoods(players, reach.bearing, reach.colours)
        own = {"seat": -math.log(chances.pop(player) + STRAY_ARM)}
        helped = {
            "seat": -math.log(sum(chances.values()) / len(chances) + STRAY_ARM),
            "other_goes_on": float(goes_on),
            "helped_again": float(one.cues.get("other_arm", 0) + one.cues.get("handed_over", 0) > 0),
        }
        # Arms that were at the cards or the deck themselves handed nothing over.
        at_work = [other.bearing for other in (reach, *self._evidence.earlier) if other.laid or other.at_deck > 0.5]
        sides = {
            side: seats.likelihoods(players, side)
            for side in reach.stirred
            if all(other is None or abs(apart(side, other)) > 2 * SPREAD for other in (reach.bearing, *at_work))
        }
        theirs = [side for side, seat in sides.items() if seat[player] > 0.5 * max(seat.values())]
        if (met := self._evidence.met) and met.bearing is not None:
            seat = seats.likelihoods(players, met.bearing, met.colours)
            if seat[player] > 0.5 * max(seat.values()):
                theirs, helped["hands_met"] = [met.bearing], 1.0
        helped["handed_over" if theirs else "other_arm"] = 1.0
        is_new, helper = not seats.knows(player), max(chances, key=chances.__getitem__)
        with_helper = seats.learned(helper if seats.knows(helper) else SOMEBODY, reach.bearing, reach.colours)
        if is_new and len(theirs) == 1:
            with_helper = with_helper.learned(player, theirs[0])
        found = [
            self._player.charged(one, own, seats=seats.learned(player, reach.bearing, reach.colours)),
            self._player.charged(one, helped, seats=with_helper),
        ]
        # Where a player sits is the first arm's word, unless later turns make more sense without it.
        return sorted(found, key=lambda one: one.cost)[: 1 + (is_new and bool(theirs))]

    def is_back_at_once(self, arm: Reach | None) -> bool:
        return (
            arm is not None
            and arm.bearing is not None
            and any(
                other.laid
                and other.bearing is not None
                and abs(apart(other.bearing, arm.bearing)) < SPREAD
                and arm.start - other.end < AT_ONCE_S
                for other in self._evidence.earlier
            )
        )


def deck_cues(reach: Reach | None, *, takes: bool, lays: bool = False) -> Cues:
    if reach is None:
        return {"took_away": 0.6} if takes else {}
    there, trust = (
        max(reach.at_deck, 0.9 * (reach.carried or 0.0) * (not lays)),
        0.4 if reach.interval > COARSE_S else 1.0,
    )
    if not takes:
        return {
            "touched_laying" if lays else "touched": there**2 * trust,
            "touched_carrying": there * (reach.carried or 0.0),
        }
    carried = 1.0 if lays or reach.carried is None else reach.carried
    lingered = reach.deck_seconds > LONG_AT_DECK_S + reach.interval
    return {"took_away": (1 - there) ** 2 * trust, "took_empty": there * (1 - carried), "took_long": float(lingered)}
