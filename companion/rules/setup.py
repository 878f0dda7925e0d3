"""Makes and checks headers."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.header import EDITION, Header
from companion.words.spelling import LANGUAGES

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
MOST_PEOPLE = 30  # in one game, with all who join and leave
LONGEST_NAME = 40
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\xad"))  # pasted along with names, and lost in text files
MOST_CARDS = 500
LIMITS = {"rounds": (1, 50), "hand": (1, 50), "deck": (1, MOST_CARDS), "seconds": (0, 3600)}


def new_header(game: str, players: Iterable[str], **house_rules: Any) -> Header:
    """House rules are fields of `HouseRules`; one that is left out or None gets the game's default."""
    chosen = {name: value for name, value in house_rules.items() if value is not None}
    return checked_header(Header(game, tuple(players), replace(catalog.find(game).rules.defaults, **chosen), EDITION))


def checked_header(header: Header) -> Header:
    """The header with its names tidied, or BadInput."""
    house = header.house
    house = replace(
        house,
        languages=tuple(dict.fromkeys(house.languages)),
        own_hands=tuple({clean_name(name): count for name, count in house.own_hands}.items()),
        own_seconds=tuple({clean_name(name): count for name, count in house.own_seconds}.items()),
    )
    header = replace(header, players=clean_players(header.players), house=house)
    _check_house_rules(header)
    if sum(map(house.hand_for, header.players)) + 2 > house.deck:  # one card to turn up and one to draw
        raise BadInput("games.deck_too_small", deck=house.deck)
    return header


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name.translate(INVISIBLE)).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInput("games.bad_name", longest=LONGEST_NAME)
    return name


def clean_players(names: Iterable[str]) -> tuple[str, ...]:
    players = tuple(map(clean_name, names))
    if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
        raise BadInput("games.player_count", fewest=FEWEST_PLAYERS, most=MOST_PLAYERS)
    folded = [player.casefold() for player in players]
    for player in players:
        if folded.count(player.casefold()) > 1:
            raise BadInput("games.same_name", player=player)
    return players


def check_range(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise BadInput("games.out_of_range", name=name, value=value, least=least, most=most)


def _check_house_rules(header: Header) -> None:
    plugin, house = catalog.find(header.game), header.house
    for name, value in vars(house).items():
        if name not in plugin.rules.settings and value != getattr(plugin.rules.defaults, name):
            raise BadInput("games.not_in_this_game", what=name.replace("_", "-"), game=plugin.title)
    for name, limits in LIMITS.items():
        check_range(name, getattr(house, name), *limits)
    for name, counts in (("hand", house.own_hands), ("seconds", house.own_seconds)):
        if len(counts) > MOST_PEOPLE:
            raise BadInput("games.too_many_people", most=MOST_PEOPLE)
        for _, count in counts:
            check_range(name, count, *LIMITS[name])
    for language in house.languages or ("",):
        if language not in LANGUAGES:
            raise BadInput("games.unknown_language", language=language, known=", ".join(LANGUAGES))
