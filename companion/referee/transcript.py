"""The log as the evidence has it: the entries that are fixed, and after them the best account of the round."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.referee.accounts import Account
from companion.referee.decoder import Decoder
from companion.referee.evidence import DeckVisit, Evidence, Laid, Said, Sighting
from companion.referee.model import Ledger, Model
from companion.referee.opening import Opening
from companion.referee.outlook import PROVISIONAL, Outlook
from companion.referee.sheet import entries_of
from companion.rules.advance import advance
from companion.rules.events import Entry, Source
from companion.rules.moves import Confirm, Start, player_of
from companion.rules.position import Position
from companion.rules.state import is_over

PASSED_S = 60.0  # after which whoever took the last card has passed
JOINED = 3  # cards: with so many at first sight, the round was already under way
OTHER_STARTER = 0.01  # the chance that a later round is begun by this very player, out of turn
ENDS_THE_FILM = 10.0  # how much likelier a film is to stop after a round than during one
PLAINLY_READ = 0.02  # a card with less doubt than this adds none to the score's


@dataclass(frozen=True)
class Transcript:
    entries: Sequence[Entry]
    start: Position  # where the camera's own part begins
    outlook: Outlook | None = None
    laid: Sequence[Laid] = ()  # from there on
    cards_of: dict[str, Sequence[Laid]] = field(default_factory=dict)  # by entry
    active: float = 0.0  # when anything was last done in a turn
    may_settle: bool = False  # that was a visit to the deck, and the next arm will show whether it was a draw

    @property
    def doubt(self) -> float:
        return max(self._doubt_of_cards, self.outlook.doubt if self.outlook else 0.0)

    @property
    def _doubt_of_cards(self) -> float:
        return sum(card.doubt for card in self.laid if card.doubt > PLAINLY_READ)

    @property
    def doubted(self) -> str:
        """The entry to mark, if the score is provisional."""
        if self._doubt_of_cards > PROVISIONAL:
            return self.entry_of(max(self.laid, key=lambda card: card.doubt))
        if self.outlook and self.outlook.doubt > PROVISIONAL:
            line = self.outlook.disputed()
            return line.name if line else self.entries[-1].id
        return ""

    def entry_of(self, card: Laid) -> str:
        return next((name for name, cards in self.cards_of.items() if card in cards), "")


class Transcriber:
    def __init__(self, model: Model, evidence: Evidence) -> None:
        self._model, self._evidence = model, evidence
        self._dismissed: set[int] = set()  # keys of cards whose entry a person has struck
        self._decoder: Decoder | None = None
        self._decoder_for: object = None

    def dismiss(self, cards: Sequence[Laid]) -> None:
        """They stay out of the log, unless play goes on from them."""
        for card in cards:
            self._dismissed.add(card.key)
            self._evidence.rename(card)

    def transcribe(self, opening: Opening, ledger: Ledger, now: float) -> Transcript:
        """At a time that is infinite, nothing more is to come."""
        model, entries, position, after = self._model, list(opening.entries), opening.position, opening.time
        first = model.beyond(position, after) if position.round and ledger.laid else None
        is_other_table = opening.round != ledger.round and (first is None or opening.round is not None)
        start: Entry | None = None
        if ledger.laid and (not position.round or (position.round_over and is_other_table)):
            if is_over(position, model.header):
                return Transcript(entries, position)
            together = sum(card.since == ledger.laid[0].since for card in ledger.laid)
            first = together if together >= JOINED else 1
            move = Start(tuple(card.card for card in ledger.laid[:first]))
            start = Entry(f"start-{position.round + 1}", move, Source.CAMERA, doubted=first > 1)
            position = advance(position, start, model.header).position
            after = self._evidence.how_laid(ledger.laid[0]).time + 0.5
        elif first is None or position.confirmed or position.stopped:
            return Transcript(entries, position)
        offset, is_joined = position.laid - first, bool(start and first > 1)
        laid = [replace(card, cleared=max(position.cleared, card.cleared + offset)) for card in ledger.laid[first:]]
        while laid and laid[-1].key in self._dismissed:
            laid.pop()
        if self._decoder is None or self._decoder_for != (opening, position, after, model.judge):
            others_turn = 1.0 if is_joined else OTHER_STARTER if start and position.round > 1 else 0.0
            accounts = opening.accounts(position, max(after, 0.0), others_turn=others_turn)
            self._decoder = Decoder(model, position.players, position.cards, accounts)
        self._decoder_for = opening, position, after, model.judge
        sightings = self._evidence.sightings(laid, ledger.taken_back, after)
        done = (seen.time for seen in sightings[-4:] if not isinstance(seen, Said))
        active = max([after, *done, *(card.since for card in laid[-1:])])
        outlook = self._outlook(self._decoder, sightings, ledger, now - active)
        if outlook.best.unexplained and self._decoder.widen():
            outlook = self._outlook(self._decoder, sightings, ledger, now - active)
        lines = outlook.best.lines
        cards_of: dict[str, Sequence[Laid]] = {}
        may_settle = any(isinstance(seen, DeckVisit) for seen in sightings[-1:])
        if start:
            player = next(filter(None, (player_of(line.move) for line in lines)), position.turn)
            entries.append(replace(start, move=replace(move, first=player)) if player != position.turn else start)
            cards_of[start.id] = ledger.laid[:first]
        cards_of |= {line.name: laid[turn.first : turn.first + turn.laid] for line in lines if (turn := line.turn)}
        entries += entries_of(lines, laid, position, 0 if model.is_over(outlook.best) else ledger.cleared + offset)
        if outlook.doubt > PROVISIONAL and isinstance(counts := entries[-1].move, Confirm) and lines:
            entries[-1] = replace(entries[-1], move=replace(counts, agreed=False))
        return Transcript(entries, position, outlook, laid, cards_of, active, may_settle)

    def _outlook(self, decoder: Decoder, sightings: Sequence[Sighting], ledger: Ledger, silence: float) -> Outlook:
        is_cut = silence == math.inf and not any(isinstance(seen, Said) for seen in sightings[-1:])
        ledger = replace(ledger, ended=ledger.ended or (ledger.pile_gone and silence > PASSED_S), is_cut=is_cut)
        accounts = [
            concluded
            for account in decoder.decode(sightings)
            for ended in self._as_of(account, decoder, silence, ledger)
            for concluded in self._model.concluded(ended, ledger, decoder.players)
        ]
        if is_cut:
            accounts = [account.times(ENDS_THE_FILM if self._model.is_over(account) else 1) for account in accounts]
        return Outlook(accounts, knows_seats=bool(self._evidence.said or self._evidence.players))

    def _as_of(self, account: Account, decoder: Decoder, silence: float, ledger: Ledger) -> list[Account]:
        """With its open turn closed, unless it is too early to say what that is. Later turns may have gone unseen."""
        is_final = silence == math.inf
        has_passed = is_final or ledger.ended or (silence > PASSED_S and account.pile == 1)
        if account.turn and self._model.is_undecided(account.turn) and not has_passed:
            return [account]
        shows_points = not (self._model.scores_by_counts or self._model.header.house.secret_bluffs)
        ended = list(decoder.ended(account, by_words=is_final or shows_points))
        if not has_passed:
            return ended
        since = Sighting("since", account.time, missed=self._evidence.missed(account.time))
        return [later for closed in ended for later in decoder.with_idle_turns(closed, since)]
