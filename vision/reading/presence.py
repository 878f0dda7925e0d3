"""How likely it is that a card lies under a glyph: by the two networks, and beside the deck's other cards."""

import math
from collections.abc import Sequence

import numpy as np

from vision.reading.finder import unrivalled
from vision.reading.labels import PAIRS
from vision.reading.namer import MOSTLY, Glyph
from vision.reading.peers import PLAIN_FACE, SAME_SIZE, Peers

# Log-odds that a card lies there.
UNLIKELY, ENOUGH, PLAUSIBLE, LIKELY, CERTAIN = -3.5, 0.0, 1.0, 3.0, 4.8
MOST_BY_NAMER, MOST_BY_FINDER = 4.5, 2.4
AT_FIRST = -1.1
ONE_STROKE = 1.0  # against an I or l, which a scratch or the gap between two fingers passes for
AGAINST_ENDLESS = 2.5  # for a scratch on the table or print on a box
OF_THE_SIZE = 0.5  # at least, for a letter of the expected size among few cards

FINDER_WEIGHT = 1.2  # of its log-odds, against the namer's
FEW_PEERS = 6  # sure cards
ENDLESS = 0.75  # the share of a crop's rim that is paper, past which it shows no card's edge
MAYBE_INDEX = 0.3  # the chance of being an index, below which a glyph is a main letter
INSIDE_THE_RIM = 0.9  # of a card's outline
RADIUS, PAIR_RADIUS = 0.28, 0.58  # letter heights around a glyph's centre in which no other stands


def _logit(chance: float, limit: float, weight: float = 1.0) -> float:
    return max(-limit, min(limit, weight * math.log((chance + 1e-9) / (1 - chance + 1e-9))))


def presence(glyph: Glyph) -> float:
    """The log-odds, by both networks, that a card's letter lies there."""
    named = _logit(glyph.chance_of_two, MOST_BY_NAMER)  # a smudge gets a little of every letter
    is_bare = glyph.is_index < MAYBE_INDEX and glyph.faced < PLAIN_FACE
    against = ONE_STROKE * glyph.stroke + AGAINST_ENDLESS * (glyph.endless > ENDLESS and is_bare)
    return AT_FIRST + named + _logit(glyph.found, MOST_BY_FINDER, FINDER_WEIGHT) - against


def distinct(glyphs: list[Glyph]) -> list[Glyph]:
    """Of glyphs that lie on one another, the likeliest; a whole pair of letters outranks its halves."""
    ranked = sorted(glyphs, key=lambda glyph: (glyph.label not in PAIRS or glyph.chance < MOSTLY, -presence(glyph)))
    places = np.array([complex(*glyph.pose.centre) for glyph in ranked])
    reach = np.array([glyph.pose.size * (PAIR_RADIUS if len(glyph.label) == 2 else RADIUS) for glyph in ranked])
    kept = unrivalled(len(ranked), lambda some: abs(places[some, None] - places) < reach[some, None] + reach)
    return [ranked[k] for k in kept]


def of_one_deck(
    glyphs: list[Glyph], seen_before: Sequence[Glyph] = (), letter_size: float | None = None
) -> list[Glyph]:
    """Those that are likely enough beside the sure ones among them, and the sure cards of earlier readings."""
    sure = [glyph for glyph in glyphs if presence(glyph) > LIKELY and glyph.chance > 0.5]
    faced = [glyph for glyph in sure if glyph.faced > PLAIN_FACE]
    are_cards = len(faced) + len(seen_before) >= max(2, len(sure) / 3)  # or letters on a box would vouch for each other
    peers = Peers([*faced, *seen_before] if are_cards else sure, are_cards=are_cards)
    kept = []
    for glyph in glyphs:
        support = peers.support(glyph)
        if letter_size and len(peers.cards) < FEW_PEERS and glyph.chance > 0.5:
            support = max(support, OF_THE_SIZE) if abs(np.log(glyph.size / letter_size)) < SAME_SIZE else support
        is_ornament = (
            are_cards
            and glyph.faced < PLAIN_FACE
            and any(
                card.holds(glyph.pose.centre, INSIDE_THE_RIM) and presence(card) > presence(glyph) for card in faced
            )
        )
        if not is_ornament and (odds := presence(glyph) + support) > ENOUGH:
            kept.append(glyph.but(odds=odds))
    return kept
