"""Every open doubt, with its question and what each answer would do. A question may wait; it is never dropped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from companion.referee.contract import Question, message
from companion.referee.evidence import Evidence
from companion.referee.hypothesis import Hypothesis
from companion.referee.model import Model
from companion.referee.questions import Dispute, described
from companion.referee.sheet import rewriting
from companion.rules.commands import Command, Doubt, SetCard
from companion.rules.events import CHECKED, Source
from companion.rules.rules import Rules
from companion.rules.state import Game, Step
from vision.signs import UNREAD

# A letter that is read with less confidence is asked about: any, and one that points rest on.
UNSURE, UNSURE_FOR_POINTS = 0.5, 0.85
LETTERS_OFFERED = 3
ANOTHER_LOOK_S = 5.0  # for another look

Answer = tuple[Command, ...]


@dataclass(frozen=True)
class Open:
    question: Question
    answer: Callable[[int], Answer]
    entry: str = ""  # the score rests on it, and is provisional meanwhile
    due: bool = True  # False while the table may still settle it, or while it is too unlikely to stop the game for
    wait: float = ANOTHER_LOOK_S
    outlasts_checks: bool = False  # it is about the table, so a person's word for the entry does not settle it


def vouching(entry: str) -> Answer:
    return (Doubt(entry, doubted=False),)


def set_aside(dispute: Dispute, rules: Rules, *, due: bool) -> Open:
    """For a dispute that the search no longer carries: each answer is a correction of the log."""
    sheets = [[step.entry for step in side[0].sheet] for side in dispute.sides]
    answers = [
        vouching(dispute.anchor.id),
        *(tuple(rewriting(sheets[0], one, Source.PERSON)) for one in sheets[1:]),
        (),
    ]
    return Open(dispute.question(rules), answers.__getitem__, dispute.anchor.id, due)


def guesses(best: Hypothesis, model: Model[object], rules: Rules) -> Iterator[Open]:
    """What even the best account had to assume."""
    for index, step in enumerate(best.sheet):
        doubted = best.check.doubted if step is best.closing else model.is_guess(step, best.before(index))
        if doubted and step.entry.source is not Source.PERSON:
            yield guess(step, rules)
        elif step.id in best.suspect:
            yield replace(guess(step, rules), due=rules.words_score and best.position.round_over)


def guess(step: Step, rules: Rules) -> Open:
    choices = described(step, rules), message("referee.something_else")
    question = Question(f"{step.id}-guess", message("referee.is_this_right"), choices, step.id if step.cards else "")
    # The dashboard has its own question about a rare word.
    return Open(question, [vouching(step.id), ()].__getitem__, step.id, due=not (step.word and step.word.rare))


def letters(best: Hypothesis, game: Game, model: Model[object], evidence: Evidence) -> Iterator[Open]:
    """The characters in play that could not be read. In a game of single letters, no score rests on them."""
    rules = game.rules
    least = UNSURE_FOR_POINTS if rules.words_score else UNSURE
    for (index, number), keys in zip(best.owners, model.card_ids(best.picture), strict=False):
        step = game.find(best.steps[index].id)
        if step is None or number >= len(step.cards) or {f"card {number}", CHECKED} & set(step.entry.pinned):
            continue
        face, seen = step.cards[number].face, [evidence.cards[key].card for key in keys if key in evidence.cards]
        unsure = next((card for card in seen if not card.letter or card.confidence < least), None)
        if step.entry.source is Source.PERSON or not (unsure or face == UNREAD):
            continue
        shown = (unsure and unsure.letter) or UNREAD
        if face.count(shown) != 1:
            continue
        offered = [letter for letter, _ in (unsure.ranked if unsure else ()) if len(letter) == 1][:LETTERS_OFFERED]
        answers = [*((SetCard(step.id, number, face.replace(shown, letter)),) for letter in offered), ()]
        choices = (*(message("referee.letter", letter=one) for one in offered), message("referee.something_else"))
        cards = dict(described(step, rules).values)["cards"]
        text = message("referee.which_letter", number=number + 1, cards=cards)
        question = Question(f"{step.id}-card{number}", text, choices, step.id)
        yield Open(question, answers.__getitem__, step.id if rules.words_score else "")
