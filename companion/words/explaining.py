"""The sentence that ends the argument: the verdict, the rule and the evidence."""

from collections.abc import Sequence

from companion.messages import say
from companion.words.verdict import Reason, Verdict

SHORT_FORMS = (Reason.ABBREVIATION, Reason.ACRONYM, Reason.PROPER_ABBREVIATION)


def sentence(verdict: Verdict, language: str = "en", nearest: Sequence[str] = ()) -> str:
    """As in "APT counts: suitable; also short for apartment". `language` is the reader's, not the word's."""
    grounds = [_grounds(verdict, language)]
    if verdict.also:
        grounds.append(say(f"words.also_{_name(verdict.also.reason)}", language, text=verdict.also.text))
    if verdict.rare:
        grounds.append(say("words.uncommon", language))
    if nearest:
        grounds.append(say("words.nearest", language, words=", ".join(nearest)))
    joined = say("words.separator", language).join(filter(None, grounds))
    return say("words.counts" if verdict.valid else "words.does_not_count", language, word=verdict.word, grounds=joined)


def _grounds(verdict: Verdict, language: str) -> str:
    if verdict.house:
        return say("words.house_allowed" if verdict.valid else "words.house_banned", language)
    if verdict.reason is Reason.WORD:
        if verdict.language == "en":
            return verdict.definition or say("words.listed", language)
        code = "words.form_of" if verdict.lemma else f"words.listed_{verdict.language}"
        listed = say(code, language, lemma=verdict.lemma)
        plain = verdict.written.upper() == verdict.word
        return listed if plain else say("words.listed_as", language, listed=listed, written=verdict.written)
    if verdict.reason is Reason.UNKNOWN:
        return say("words.roman_numeral" if verdict.written else "words.unknown", language)
    code = f"words.{_name(verdict.reason)}"
    if verdict.reason is Reason.ABBREVIATION and not verdict.valid:
        code = "words.abbreviation_refused"
    elif verdict.reason in SHORT_FORMS and not verdict.stands_for:
        code += "_unexplained"
    return say(code, language, written=verdict.written, stands_for=verdict.stands_for)


def _name(reason: Reason) -> str:
    return reason.replace("-", "_")
