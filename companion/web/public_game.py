"""A game as screens may show it. Every page goes through here, which is how a secret bluff stays secret on all."""

from dataclasses import dataclass, replace
from functools import cached_property

from companion.games import catalog
from companion.rules.judging import Choice, choices
from companion.rules.moves import ACTIONS, Challenge, Confirm, Count, Join, Play, Start
from companion.rules.position import Sum
from companion.rules.report import report
from companion.rules.state import Game, Step
from companion.web.context import service
from companion.web.game_view import Board, GameView, view_of
from companion.web.language import listed, t
from companion.web.looks import PlayerLook, looks_at_table
from vision.signs import BUTTERFLY


@dataclass(frozen=True)
class PublicPlay:
    """While the play is secret, nothing here depends on whether its word is good."""

    step: Step
    secret: bool = False
    word: str = ""
    valid: bool | None = None
    sum: Sum | None = None
    challenge: Step | None = None
    withdrawn: bool = False

    @property
    def waits_for_a_letter(self) -> bool:
        """It makes no word only as long as one of its cards is unread."""
        return self.valid is False and self.step.unread and not self.challenge


class PublicGame:
    def __init__(self, game: Game, *, on_the_table: bool = True) -> None:
        self.game = game
        self.decided = game.settled if on_the_table else game.finished  # only then is there a winner or a ranking
        self.position = game.position
        self.house = game.header.house
        self.plugin = catalog.find(game.header.game)
        self.view: GameView = view_of(game.header.game)
        self.own_actions = {ACTIONS[move] for move in game.rules.moves}

    def look(self, player: str) -> PlayerLook:
        return self._looks.get(player) or PlayerLook(0, player[:1].upper())

    @cached_property
    def _looks(self) -> dict[str, PlayerLook]:
        joined = (step.player for step in self.game.steps if isinstance(step.move, Join))
        return looks_at_table(list(dict.fromkeys((*self.game.header.players, *joined))), service().archive.players)

    def play(self, step: Step) -> PublicPlay:
        if self.game.is_secret(step):
            return PublicPlay(step, secret=True)
        return PublicPlay(
            step,
            word=step.word.text if step.word else "",
            valid=step.valid,
            sum=step.span.sum if step.span and step.valid else None,
            challenge=self.game.challenge_of(step),
            withdrawn=self.game.withdrawn(step),
        )

    def choices(self, step: Step) -> list[Choice]:
        return [] if self.game.is_secret(step) else choices(self.game, step)

    @cached_property
    def latest_play(self) -> PublicPlay | None:
        turns = self.game.rounds[-1].turns if self.game.rounds else ()
        return next((self.play(step) for step in reversed(turns) if isinstance(step.move, Play)), None)

    @property
    def out(self) -> str:
        """The player whose empty hand ends the round."""
        hands = self.position.hands if self.view.scores_hands else {}
        return next((player for player, count in hands.items() if not count), "")

    @property
    def keeps_a_secret(self) -> bool:
        return self.game.open_play is not None and self.game.is_secret(self.game.open_play)

    @cached_property
    def scores(self) -> dict[str, int]:
        return report(self.game, secrets=True)["scores"] if self.keeps_a_secret else self.game.scores

    @property
    def withholds_result(self) -> bool:
        return self.keeps_a_secret or self.game.finished != self.decided

    @property
    def winners(self) -> list[str]:
        return list(self.game.winners) if self.decided else []

    def is_agreed(self, step: Step) -> bool:
        """Whether the step's round is scored by counts that people have agreed, so that no doubt about it matters."""
        played = self.game.rounds[step.position.round - 1] if step.position.round else None
        by_cards = played and not played.position.points and (played.position.confirmed or played.counted_by_camera)
        return bool(by_cards) and step not in self.game.unsettled

    @property
    def ranking(self) -> list[tuple[int | None, str, int]]:
        """Each player's place and score, best first. Those who cannot win come last and have no place."""
        sign, contenders = 1 if self.game.rules.lowest_wins else -1, self.game.contenders
        order = sorted(self.scores.items(), key=lambda row: (row[0] not in contenders, sign * row[1]))
        placed = [score for player, score in order if player in contenders]
        return [(placed.index(score) + 1 if player in contenders else None, player, score) for player, score in order]

    @property
    def verdict(self) -> str:
        """The headline of a game that is over."""
        if not self.game.finished:
            return t("web_table.undecided")
        if not self.decided:
            return t("web_table.count-first")
        if not self.winners:
            return t("web_table.game-over")
        code = "web_table.may-win" if self.game.provisional else "web_table.wins"
        return t(code, count=len(self.winners), players=listed(self.winners))

    @property
    def early_finish(self) -> str:
        """Says that the game was cut short, and which round did not count."""
        if not self.position.stopped:
            return ""
        dropped = self.position.round > len(self.game.results)
        return t("web_table.round-dropped", round=self.position.round) if dropped else t("web_table.finished-early")

    @property
    def camera_count(self) -> list[tuple[str, int, int]] | None:
        """Once the camera has counted the leftover cards: each player, count and tally where those two differ."""
        steps = self.game.rounds[-1].steps if self.position.counted else ()
        step = next((step for step in reversed(steps) if isinstance(step.move, Confirm)), None)
        if step is None or step.entry.by_person:
            return None
        tally = self.game.position_before(self.game.index(step.id)).hands
        return [
            (player, count, tally[player]) for player, count in step.position.hands.items() if count != tally[player]
        ]

    @property
    def deal(self) -> str:
        """The cards that the next round is counted with."""
        hands = {player: self.house.hand_for(player) for player in self.position.players}
        if len(set(hands.values())) == 1:
            return t("web_table.deal-each", count=self.house.hand_for(self.position.players[0]))
        shares = [t("web_table.share", player=player, count=count) for player, count in hands.items()]
        return t("web_table.deal-shares", shares=listed(shares))

    def after_round(self, number: int) -> str | None:
        """The entry that follows this round, if another one has begun."""
        return next((later.steps[0].id for later in self.game.rounds[number:]), None)

    def board(self, *, correctable: bool = False) -> Board:
        if not self.game.rounds:
            return Board()
        played = self.game.rounds[-1]
        position = played.position
        last = next((step for step in reversed(played.turns) if step.cards), None)
        kept = (step for step in played.steps if not self.game.withdrawn(step))
        origins = tuple((step.id, index) for step in kept for index in range(len(step.cards)))
        board = Board(position.table, position.cleared, origins=origins[position.cleared :] if correctable else ())
        if last is None or self.game.withdrawn(last):
            return board
        return replace(
            board, new=len(last.cards), word=last.span if last.valid and not self.game.is_secret(last) else None
        )

    def letters(self, step: Step) -> list[str]:
        return [character for card in step.cards for character in self.view.characters(card)]

    def what_happened(self, step: Step) -> str:
        """What happened, without the cards: "Ann draws"."""
        move = step.move
        code = f"web_turns.did-{step.action}"
        if isinstance(move, Challenge):
            code += "-stands" if move.stands else "-falls"
        if isinstance(move, Confirm) and not (move.agreed and step.entry.by_person):
            code = "web_turns.did-count"
        if isinstance(move, Count) and move.turn:
            code = "web_turns.did-catch-up"
        if isinstance(move, Start) and self.house.rounds == 1:
            code += "-only"
        counts = ", ".join(f"{player} {count}" for player, count in getattr(move, "hands", ()))
        player, count = getattr(move, "turn", step.player), getattr(move, "count", step.points)
        return t(code, player=player, count=count, counts=counts, round=step.position.round)

    def spoken(self, step: Step) -> str:
        spelled = ", ".join(
            t("web_turns.butterfly") if letter == BUTTERFLY else letter for letter in self.letters(step)
        )
        if not isinstance(step.move, Play):
            return (
                f"{self.what_happened(step)} {spelled}."
                if spelled and not isinstance(step.move, Start)
                else f"{self.what_happened(step)}."
            )
        play = self.play(step)
        if not play.valid:
            return f"{self.what_happened(step)} {spelled}."
        points = f", {t('web_table.points', count=play.sum.points)}" if play.sum else ""
        return f"{self.what_happened(step)} {play.word.lower() or spelled}{points}."  # voices spell out capitals


def written_sum(parts: Sum) -> str:
    factors = "".join(f" x{factor}" for factor in parts.factors)
    return f"{t('web_table.letters', count=parts.letters)}{factors} = {parts.points}"


def why_multiplied(parts: Sum) -> str:
    return ", ".join(t(reason, times=times) for times, reason in zip(parts.factors, parts.reasons, strict=True))
