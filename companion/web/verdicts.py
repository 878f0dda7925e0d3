"""The judge's reasons, for pages."""

from dataclasses import dataclass

from companion.games import Plugin
from companion.rules.judging import readings
from companion.rules.state import Game, Step
from companion.web.language import language, t
from companion.web.public_game import PublicPlay
from companion.words import Judge, Reason, Verdict
from companion.words.explaining import sentence
from companion.words.nearest import nearest
from vision.signs import BUTTERFLY


@dataclass(frozen=True)
class Explained:
    word: str
    valid: bool
    sentence: str
    rare: bool = False

    @property
    def grounds(self) -> str:
        """The sentence less its "FUN counts:", for where the word and its verdict stand beside it."""
        return self.sentence.partition(": ")[2] or self.sentence


def explain_word(judge: Judge, word: str, plugin: Plugin | None = None) -> Explained:
    """With a game, its rule on a word's length comes first."""
    verdict = judge.verdict(word)
    if plugin and verdict.valid and len(verdict.word) < (least := plugin.rules.shortest_word):
        return Explained(
            verdict.word, False, t("web_words.too-short", word=verdict.word, game=plugin.title, least=least)
        )
    unknown = not verdict.valid and verdict.reason is Reason.UNKNOWN and not verdict.house
    near = nearest(judge, word) if unknown else ()
    return Explained(verdict.word, verdict.valid, sentence(verdict, language(), near), verdict.rare)


def explain_play(judge: Judge, game: Game, play: PublicPlay) -> Explained | None:
    """Why a play counts or not, going by the verdict in the log, which the table may have given itself."""
    if play.valid is None:
        return None
    guesses = [] if play.word or play.step.is_scored else possible_readings(judge, game, play.step)
    word = play.word or next((guess.word for guess in guesses if not guess.valid), "")
    explained = explain_word(judge, word) if word else None
    if explained and explained.valid == play.valid:
        return explained
    if play.step.word and play.step.word.valid == play.valid:  # the table said nothing: the word lists changed
        return Explained(play.word, play.valid, t("web_words.as-judged-then"))
    if play.valid:
        return Explained(play.word, True, t("web_words.table-allows"))
    return Explained(play.word, False, t("web_words.table-refuses" if play.word else "web_words.no-word"))


def possible_readings(judge: Judge, game: Game, step: Step) -> list[Verdict]:
    """Allowed words first, then those that a rule forbids."""
    patterns = dict.fromkeys(span.pattern for span in readings(game, step))
    words = (judge.best_match(pattern) if BUTTERFLY in pattern else pattern for pattern in patterns)
    verdicts = (judge.verdict(word) for word in dict.fromkeys(words) if word)
    return sorted(filter(is_known, verdicts), key=lambda verdict: not verdict.valid)


def is_known(verdict: Verdict) -> bool:
    """Anything else is nonsense, and is never offered."""
    return verdict.valid or verdict.reason is not Reason.UNKNOWN or verdict.house
