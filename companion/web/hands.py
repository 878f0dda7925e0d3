"""The leftover hands in a photograph, and whose they seem to be."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from vision.cards import FoundCard
from vision.observation import Observation, apart, bearing_of
from vision.table.centrality import centrality
from vision.table.still import chain_in, hands_among

MOST_GROUPS = 12
LONGEST_HAND = 12  # cards; a longer line is taken for the chain
CHAIN_CENTRALITY = 3.2  # from this centrality on, a shorter line is the chain too: it lies beside the deck
EDGE_MARGIN = 1.0  # card widths; a hand this close to the picture's edge may go on beyond it
FIRST_BEARING = 150.0  # degrees: just before the bottom of the picture, where the photographer sits
SEAT_SPREAD = 45.0  # degrees between where a player sits and where the cards lie


@dataclass(frozen=True)
class Group:
    cards: tuple[FoundCard, ...]
    bearing: float
    is_chain: bool = False
    at_the_edge: bool = False  # of the picture, so that it may go on beyond


def groups_in(seen: Observation) -> list[Group]:
    """The hands clockwise from the bottom of the picture, and then the chain."""
    chain = chain_in(seen)
    played = [lying for lying in seen.cards if lying.card in chain]
    is_chain = len(chain) > LONGEST_HAND or centrality(played, seen) > CHAIN_CENTRALITY
    others = [lying for lying in seen.cards if not (is_chain and lying in played)]
    hands = [[lying.card for lying in hand] for hand in hands_among(others, seen)]
    hands = sorted((hand for hand in hands if any(card.letter for card in hand)), key=len)[-MOST_GROUPS:]
    groups = sorted((_group(hand, seen) for hand in hands), key=lambda group: (group.bearing - FIRST_BEARING) % 360)
    return [*groups, Group(tuple(chain), 0.0, is_chain=True)] if is_chain else groups


def owners_of(
    groups: Sequence[Group], players: Sequence[str], tally: Mapping[str, int], counted: Collection[str]
) -> list[str]:
    """For a photograph from the first player's seat. One player is out, and some may have been counted before."""
    hands = sorted((group for group in groups if not group.is_chain), key=lambda group: -len(group.cards))
    free = [player for player in players if player not in counted or len(hands) >= len(players) - 1]
    hands = hands[: max(1, len(free) - 1)]

    def cost(group: Group, player: str) -> float:
        seat = 180 + 360 * players.index(player) / len(players)
        miscount = abs(tally[player] - len(group.cards)) if player in tally else 0
        return (apart(group.bearing, seat) / SEAT_SPREAD) ** 2 + miscount

    best = min(permutations(free, len(hands)), key=lambda way: sum(map(cost, hands, way)), default=())
    owners = dict(zip(hands, best, strict=False))
    return [owners.get(group, "") for group in groups]


def _group(cards: Sequence[FoundCard], seen: Observation) -> Group:
    x, y = (sum(along) / len(cards) for along in zip(*(card.centre for card in cards), strict=True))
    turn = math.radians(cards[0].angle)
    as_read = sorted(cards, key=lambda card: card.x * math.cos(turn) + card.y * math.sin(turn))
    to_edge = min(
        min(along, side - along) for card in cards for along, side in zip(card.centre, seen.size, strict=True)
    )
    return Group(tuple(as_read), bearing_of((x, y), seen.size), at_the_edge=to_edge < EDGE_MARGIN * seen.card_width)
