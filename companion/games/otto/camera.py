"""How the camera follows a row, and what a photograph of one adds to the log."""

from dataclasses import replace

from companion.errors import BadInput
from companion.games.otto.model import OttoModel
from companion.games.otto.row import showing, spelled
from companion.games.otto.stack import Stack
from companion.referee.evidence import Evidence
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.model import Change
from companion.referee.weights import fitted
from companion.rules.judging import judge_for
from companion.rules.moves import Play, Start
from companion.rules.state import Game
from vision.layout import ROW, Arrangement
from vision.observation import Observation, TableCard
from vision.watching.row import RowTracker

LAYOUT, TRACKER, MODEL = ROW, RowTracker, OttoModel

MARGIN_PX = 1 << 20  # added round a photograph: nothing in it is cut off, or held by someone at its edge


def move_in_photo(game: Game, arrangement: Arrangement) -> Start | Play:
    """The cards that the photograph shows and the log does not have."""
    places = enumerate(zip(arrangement.order, arrangement.factors or (), strict=False))
    cards = tuple(
        TableCard(slot, replace(card, x=card.x + MARGIN_PX, y=card.y + MARGIN_PX), slot=slot, factors=(factor,))
        for slot, (card, factor) in places
        if card
    )
    if not cards:
        raise BadInput("session.photo_empty")
    position, model = game.position, OttoModel(game.header, judge_for(game.header), fitted())
    evidence = Evidence(
        "photo", Observation(0, (2 * MARGIN_PX, 2 * MARGIN_PX), cards), frozenset(one.id for one in cards)
    )
    player, before = Player(model), Hypothesis(game.steps, game.position_before(0), None)

    def cost(change: Change[Stack]) -> float:
        """Words only choose between places and orders that would look the same."""
        is_play = change.laid and position.round
        played = player.entered(before, "photo", Play(position.turn, change.laid)).cost if is_play else 0.0
        return model.weights.cost(change.cues) + played

    picture = model.picture(position, None, [None] * len(position.cards))
    change = min(model.changes(picture, position, evidence, 0), key=cost)
    if start := next((move for move in change.moves if isinstance(move, Start)), None):
        return Start(start.cards + change.laid)
    hides_the_row = len(cards) - 4 * len(change.laid) < 2 and len(change.laid) > 1
    if change.moves or change.picture is picture or hides_the_row or model.mismatch(change.picture, position, evidence):
        raise BadInput("session.photo_differs", seen=arrangement.sequence, known=spelled(showing(position.table)))
    if not change.laid:
        raise BadInput("session.photo_nothing_new")
    return Play("", change.laid)
