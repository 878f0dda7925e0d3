"""WordSpiel for the referee: the chain as a ledger of cards, and what its turns are made of."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from companion.games.wordspiel.lining_up import lined_up
from companion.games.wordspiel.showdown import Showdown, counted
from companion.referee.accounts import Account, Ending, OpenTurn, with_value
from companion.referee.contract import Ask, Message, Question, message
from companion.referee.evidence import Laid
from companion.referee.model import BLUFF, Ledger, Model, shows_back
from companion.referee.pace import pause_density
from companion.rules.header import Header
from companion.rules.moves import Card, Count, Draw, Flip, Play
from companion.rules.position import Position
from companion.words import Judge
from vision.observation import Observation
from vision.signs import UNREAD
from vision.table.chain import Chain, Link
from vision.table.chain_tracker import ChainTracker

FLIPS = 0.4  # the share of the cards taken on one's own turn that are turned up
BACK_SHOWS_IN_FLIP = 0.35
STUCK, STUCK_WITH_ONE = 0.08, 0.25  # the share of turns that begin at the deck: with any hand, and more with few cards
UNSEEN_FLIP = 0.12  # against a play of one card, where no visit to the deck would be seen
ANOTHER_CARD = (0.68, 0.6, 0.5, 0.3, 0.25)  # the chance of one, after so many
WORD_ODDS = (1.0, 2.0, 7.0, 35.0, 150.0)  # against so many random letters making a word
DOUBTFUL, DOUBTFUL_S = 0.6, 2.0  # a letter is asked for when its confidence has stayed under this
CARDS_ASKED = 8
HIDDEN_AT_ONCE = 5  # cards, by a phone or a plate; when no more go, the round was not swept away
NEAR_THE_EDGE = 0.9  # of the way from the picture's middle

TAPPED_LATE_S = 3.0


class WordSpielModel(Model):
    takes_out_of_turn = 0.005
    scores_by_counts = True
    asks, worth_asking = (Ask.PLAYER, Ask.TURN, Ask.HANDS), 0.25

    def __init__(self, header: Header, judge: Judge) -> None:
        super().__init__(header, judge)
        self._tracker, self._showdown = ChainTracker(), Showdown()
        self._now = 0.0

    @property
    def _chain(self) -> Chain:
        return self._tracker.chain

    def see(self, seen: Observation, *, is_over: bool, is_settled: bool) -> Ledger:
        self._tracker.see(seen, may_lift=not is_settled, may_leap=not is_over)
        chain, self._now = self._chain, seen.time
        return Ledger(
            chain.round,
            tuple(map(self._laid, chain.links)),
            tuple(tuple(map(self._laid, links)) for links in chain.taken_back if links),
            chain.cleared,
            chain.swept and len(chain.links) > HIDDEN_AT_ONCE,
            shown=self._showdown.see(seen, chain),
            gathered=bool(chain.links) and chain.cleared - chain.links[-1].cleared > HIDDEN_AT_ONCE,
        )

    def _laid(self, link: Link) -> Laid:
        read = link.card.letter or UNREAD
        card, ids = Card(self._tracker.told.get(link.key, read), read=read), (link.id,) if link.id > 0 else ()
        return Laid(link.key, card, link.since, (link.card.centre,), ids, link.cleared, lifted=link.lifted)

    def beyond(self, position: Position, since: float) -> int | None:
        links = self._chain.links
        lain = sum(link.since <= since + TAPPED_LATE_S for link in links)
        return lined_up(position, [link.card.letter for link in links], lain)[1]

    def correct(self, key: int, card: Card) -> None:
        self._tracker.told[key] = card.face

    def _tail(self) -> Sequence[Link]:
        return self._chain.lying[-CARDS_ASKED:]

    def doubted_table(self) -> Question | None:
        signs = [(sign, link) for link in self._tail() for sign in self._laid(link).card.face][-CARDS_ASKED:]
        unsure = tuple(place for place, (_, link) in enumerate(signs) if self._is_unsure(link))
        if self._chain.swept or not unsure:
            return None
        return Question("", Ask.TABLE, {"sequence": "".join(sign for sign, _ in signs)}, unsure=unsure)

    def _is_unsure(self, link: Link) -> bool:
        is_doubtful = not link.card.letter or link.card.confidence < DOUBTFUL
        return is_doubtful and link.key not in self._tracker.told and self._now > link.since + DOUBTFUL_S

    def hear_table(self, shown: Mapping[str, str], answer: Mapping[str, str]) -> None:
        chain, tail = self._chain, self._tail()
        faces = [self._laid(link).card.face for link in tail]
        pairs = "|".join([*(face for face in faces if len(face) > 1), "."])
        told = re.findall(pairs, answer["sequence"].upper())
        first = len(chain.links) - len(tail)
        for _, start, stop, new_start, new_stop in reversed(SequenceMatcher(None, faces, told, False).get_opcodes()):
            links, letters = tail[start:stop], told[new_start:new_stop]
            if not start and (first or len(links) > len(letters)):  # the answer may begin at another card
                shared = min(len(links), len(letters))
                links, letters = links[len(links) - shared :], letters[len(letters) - shared :]
            self._tracker.told |= {link.key: letter for link, letter in zip(links, letters, strict=False)}
            for link in links[len(letters) :]:
                self._tracker.strike(link)
            for at, letter in enumerate(letters[len(links) :], first + stop):
                self._tracker.insert(at, letter)
        self._tracker.told |= {link.key: self._laid(link).card.face for link in self._tail()}

    def warnings(self, seen: Observation) -> tuple[Message, ...]:
        if self._chain.swept or not self._chain.links:
            return (message("wordspiel.chain_not_found"),)
        at_edge = seen.off_centre(self._chain.links[-1].card.centre) > NEAR_THE_EDGE
        return (message("wordspiel.near_the_edge"),) if at_edge else ()

    def draws_first(self, held: int) -> float:
        return STUCK + STUCK_WITH_ONE / max(held, 1)

    def lays_first(self, held: int, missed: float) -> float:
        return 1 - self.draws_first(held)

    def goes_on(self, turn: OpenTurn, seconds: float | None) -> float:
        if turn.fallen or (turn.draw and turn.laid):
            return 0.0
        if turn.draw:
            return FLIPS * (0.9 * pause_density(seconds, 1.4, 0.5) + 0.1 * pause_density(seconds, 4.0, 0.7))
        pause = 0.65 * pause_density(seconds, 0.8, 0.7) + 0.35 * pause_density(seconds, 4.5, 0.75) + 1e-4
        return ANOTHER_CARD[min(turn.laid, len(ANOTHER_CARD)) - 1] * pause

    def draws_late(self, turn: OpenTurn, seconds: float) -> float:
        return pause_density(seconds, 3.0, 1.0) if turn.fallen and not turn.draw else 0.0

    def endings(self, turn: OpenTurn, before: tuple[Card, ...], cards: tuple[Card, ...]) -> Sequence[Ending]:
        if turn.fallen:
            penalty_drawn = shows_back(turn.draw) if turn.draw else min(1.0, 2 * turn.missed)
            return [Ending(Play("", turn.fallen.cards), penalty_drawn, 1)]
        if turn.draw and cards:
            return [Ending(Flip("", cards), shows_back(turn.draw, BACK_SHOWS_IN_FLIP), 0)]
        if turn.draw:
            return [Ending(Draw(), (1 - FLIPS) * shows_back(turn.draw), 1)]
        readily, _ = self.word(before[-12:], cards)
        odds = 1.0 if readily is None else BLUFF + readily * WORD_ODDS[min(len(cards), len(WORD_ODDS) - 1)]
        stops = 1 - ANOTHER_CARD[min(len(cards), len(ANOTHER_CARD)) - 1]
        play = Ending(Play("", cards), stops, -len(cards), 0, odds)
        unseen_flip = Ending(Flip("", cards), UNSEEN_FLIP * turn.missed, 0)
        return [play, unseen_flip] if len(cards) == 1 else [play]

    def is_over(self, account: Account) -> bool:
        return 0 in account.hands

    def played_on(self, account: Account, name: str, players: Sequence[str]) -> Iterator[Account]:
        seat = account.hands.index(0)
        for held, chance in ((1, 0.7), (2, 0.3)):
            mended = account.with_line(name, Count(((players[seat], held),)))
            yield mended.times(chance)._replace(hands=with_value(account.hands, seat, held))

    def concluded(self, account: Account, ledger: Ledger, players: Sequence[str]) -> Iterator[Account]:
        return counted(account, ledger, players)
