"""From a seed to a film: the game, the cards, the table, the camera and the people."""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from companion.games.otto.rules import PRINTED_DECK
from companion.printing.decks import faces
from companion.rules.judging import judge_for
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.words import Judge
from tools.simulator import props, tables
from tools.simulator.camera import Camera
from tools.simulator.films import album, packs, tableware
from tools.simulator.films.acting import Acting
from tools.simulator.films.acting_otto import OttoActing
from tools.simulator.films.acting_wordspiel import WordSpielActing
from tools.simulator.films.film import Film
from tools.simulator.films.habits import CAMERA_FAULTS, HABITS, check_names, family_camera, family_habits
from tools.simulator.films.lighting import saturated_cloth
from tools.simulator.films.people import People
from tools.simulator.films.plans import NAMES
from tools.simulator.films.scripts import Script, home_made_faces
from tools.simulator.films.stage import Stage, Thing
from tools.simulator.layouts import Place, spiral_places
from tools.simulator.scenes import fitting_camera
from tools.simulator.sprites import Sprite
from tools.simulator.typefaces import PORTABLE

LETTER_HEIGHTS = 19, 30  # pixels, in a picture 720 high
SPARE_PLACES = 7  # beyond a chain's end, for cards that are taken back
LASTING_HABITS = ("six-players", "open-hand", "benches", "one-skin", "overlapping")  # these hold for a whole film
LOOKING_S = 1.0  # a turn is done when its photograph has been shown this long


def random_film(
    game: str,
    seed: int,
    *,
    rounds: int = 1,
    hand: int = 10,
    turns: int = 10,
    habits: Mapping[str, float] | None = None,
    camera: Collection[str] | None = None,
    busy: bool | None = None,
    printed: bool | None = None,
    photographs: bool = False,
    rate: float = 10,
    size: tuple[int, int] = (1280, 720),
) -> Film:
    """`rounds` and `hand` are WordSpiel's, `turns` and `printed` Otto's. Whatever is None is drawn from the seed.

    Otto ends sooner than `turns` if the whole deck is used up.
    `habits` gives the chance of each at every occasion for it. `camera` and `rate` change only the frames.
    With `photographs` there is no stand, and so no `camera`: a phone takes a picture after each turn.
    """
    check_names([game], HABITS)
    mix, plot, look, rng, lens = np.random.default_rng([seed, len(game)]).spawn(5)
    usual = family_habits(mix, game), family_camera(mix), mix.random(2)
    chances, faults = usual[0] if habits is None else habits, usual[1] if camera is None else camera
    check_names(chances, HABITS[game])
    check_names(faults, CAMERA_FAULTS)
    if photographs:  # the next player waits for the picture
        chances = {name: chance for name, chance in chances.items() if name != "eager"}
    printed = game == "otto" and bool(usual[2][0] < 0.5 and not busy if printed is None else printed)
    busy = not printed and bool(usual[2][1] < 0.25 if busy is None else busy)

    def happens(habit: str) -> bool:
        return habit in chances and bool(plot.random() < chances[habit])

    lasting = [name for name in LASTING_HABITS if happens(name)]
    players = NAMES[: 6 if "six-players" in lasting else plot.choice([2, 3, 4, 5], p=[0.3, 0.3, 0.29, 0.11])]
    child = str(plot.choice(players)) if "open-hand" in lasting else ""
    pack = (packs.printed_pack if printed else packs.home_made_pack if game == "otto" else packs.letter_pack)(look)
    pack = packs.with_busy_artwork(look, pack) if busy else pack

    def seated(room: Sequence[Place], tallest: float) -> People:
        view = _camera(look, pack, room, size, tallest)
        surface = tables.PORTABLE[look.integers(len(tables.PORTABLE))](look, 768)
        stage = Stage(rng, view, surface, len(players), roughness=0.6, benches="benches" in lasting)
        people = People(stage, pack, happens)
        people.habits += [(0.0, name) for name in lasting]
        _take_seats(people, played, players.index(child) if child else None, "one-skin" in lasting)
        _lay_table(people, room, with_timer=happens("timer"), with_bowl="bowl" in chances)
        return people

    acting: Acting
    if game == "otto":
        header = new_header(game, players, deck=min(3 * len(players) + 1 + turns, PRINTED_DECK))
        deck = iter(plot.permutation(faces("otto", "en")).tolist()) if printed else home_made_faces(plot, _judge(game))
        played, left_over = Script(plot, _judge(game), header, happens, child).otto(deck)
        angle = look.choice([0, 180]) + look.normal(0, 7)
        acting = OttoActing(seated(_otto_room(played, pack, angle), 27), played, child)
        acting.play(angle, left_over)
    else:
        header = new_header(game, players, rounds=rounds, hand=hand)
        played = Script(plot, _judge(game), header, happens, child).wordspiel()
        spirals = _spirals(look, played, pack, "overlapping" in lasting)
        margin = pack.height * (1.15 if child or "showdown" in chances else 0.5)
        room = [(x, y + math.copysign(margin, y), 0.0) for spiral in spirals for x, y, _ in spiral[:-SPARE_PLACES]]
        acting = WordSpielActing(seated(room, LETTER_HEIGHTS[1]), played, child)
        acting.play(spirals)
    stage = acting.stage
    if photographs:
        return _as_photographs(acting, pack, rate)
    if "flare" in faults:
        stage.surface = saturated_cloth(lens, len(stage.surface))
    stage.faults, stage.roughness = frozenset(faults), lens.uniform(0.4, 1) * bool(faults)  # from here on, of the light
    noted = sorted(acting.people.habits + _disturb(lens, stage))
    return Film(stage, played, acting.began, acting.done, noted, pack.kind, pack.letter_size * stage.camera.zoom, rate)


def _as_photographs(acting: Acting, pack: packs.Pack, rate: float) -> Film:
    stage, shown = album.photographed(acting.stage, acting.game, acting.done, acting.showdowns, pack.letter_size)
    done = {entry: time + LOOKING_S for entry, time in shown.items()}
    noted = [(time, name) for time, name in acting.people.habits if name in LASTING_HABITS]
    zoom = float(np.median([camera.zoom for _, camera in stage.photographs]))
    return Film(stage, acting.game, shown, done, noted, pack.kind, pack.letter_size * zoom, rate)


@cache
def _judge(game: str) -> Judge:
    return judge_for(new_header(game, NAMES))


def _spirals(rng: np.random.Generator, game: Game, pack: packs.Pack, overlapping: bool) -> list[list[Place]]:
    """For each round, the flattest of a few, since the picture is wide."""
    spacing = rng.uniform(min(1.05, 0.7 + 0.6 * pack.letter_size / pack.width), 1.22)
    if overlapping:  # up to the letter
        spacing = min(0.85, 0.53 + 0.42 * pack.letter_size / pack.width) + rng.uniform(0, 0.06)
    spirals = []
    for played in game.rounds:
        count = len(played.position.cards) + SPARE_PLACES
        tried = [spiral_places(rng, count, pack.width, pack.height, spacing=spacing) for _ in range(1 + count // 15)]
        spirals.append(min(tried, key=lambda spiral: max(abs(y) for _, y, _ in spiral)))
    return spirals


def _otto_room(game: Game, pack: packs.Pack, angle: float) -> list[Place]:
    slots = [card.slot for card in game.position.cards]
    end = cmath.rect(((max(slots) - min(slots)) / 2 + 4) * pack.width / 6, math.radians(angle))
    return [(at.real, at.imag, 0) for at in (end, -end, 3.2j * pack.height, -3.2j * pack.height)]


def _camera(
    rng: np.random.Generator, pack: packs.Pack, room: Sequence[Place], size: tuple[int, int], tallest: float
) -> Camera:
    nearest = fitting_camera([(pack.back, *place) for place in room], size, rng.uniform(0, 25))
    wanted = rng.uniform(LETTER_HEIGHTS[0], tallest) * size[1] / 720 / pack.letter_size
    return replace(nearest, zoom=min(nearest.zoom, wanted))


def _take_seats(people: People, game: Game, child: int | None, same_skin: bool) -> None:
    """Where hands rest, and what they hold."""
    stage, rng = people.stage, people.rng
    in_play = [card.face for step in game.steps for card in step.cards]
    for index, seat in enumerate(stage.seats):
        in_view = index != child and people.happens("hands-in-view")
        home = people.at_edge(people.way(index), rng.uniform(30, 110) if in_view else -130)
        held = [people.pack.back] * int(rng.integers(3, 6)) if index != child and people.happens("fans") else []
        if index != child and people.happens("faces-in-view"):
            held = [people.pack.face(face) for face in rng.choice(in_play, rng.integers(3, 6)).tolist()]
        person = replace(seat.person, build=rng.uniform(0.6, 0.75)) if index == child else seat.person
        person = replace(person, skin=stage.seats[0].person.skin) if same_skin else person
        stage.seats[index] = replace(seat, person=person, home=(home.real, home.imag), other_hand=held, leans_in=False)


def _lay_table(people: People, room: Sequence[Place], with_timer: bool, with_bowl: bool) -> None:
    rng = people.rng
    for prop, degrees in zip(props.HOUSEHOLD, rng.permutation([27, 153, 207, 333]), strict=False):
        where = people.at_edge(cmath.rect(1, math.radians(degrees + rng.normal(0, 3))), rng.uniform(0, 70))
        people.props.append(Thing(prop(rng, PORTABLE), where.real, where.imag, rng.uniform(0, 360)))
    people.put(*people.props)

    def set_down(sprite: Sprite) -> Thing:
        people.put(thing := tableware.beside_cards(people, sprite, room))
        people.props.append(thing)
        return thing

    people.timer = set_down(tableware.timer(rng)) if with_timer else None
    people.bowl = set_down(tableware.bowl(rng)) if with_bowl else None


def _disturb(rng: np.random.Generator, stage: Stage) -> list[tuple[float, str]]:
    """Puts the camera's mishaps at any moments of the finished script."""
    noted = []
    for name, times in (("knock", stage.knocks), ("lamp", stage.lamps), ("passer-by", stage.shadows)):
        if name in stage.faults:
            times += np.sort(rng.uniform(0.1, 0.9, 1 + rng.poisson(stage.now / 200)) * stage.now).tolist()
            noted += [(time, name) for time in times]
    if "covered" in stage.faults:
        start = rng.uniform(0.15, 0.7) * stage.now
        stage.covers.append((start, start + min(rng.uniform(2, 12), 0.2 * stage.now)))
        noted.append((start, "covered"))
    return noted
