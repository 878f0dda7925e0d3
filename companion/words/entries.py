"""One line of a shipped list, as the build writes it and the judge reads it."""

from typing import NamedTuple

from companion.words.verdict import Reason

CODES = {
    Reason.WORD: "w",
    Reason.ABBREVIATION: "a",
    Reason.CONTRACTION: "c",
    Reason.ACRONYM: "i",
    Reason.HYPHENATED: "h",
    Reason.PROPER_NOUN: "p",
    Reason.PROPER_ABBREVIATION: "q",
    Reason.UNKNOWN: "u",
}
REASONS = {code: reason for reason, code in CODES.items()}
RARE_FLAG, OFFENSIVE_FLAG = "?", "!"
SEE_LEMMA = ":"  # ends a meaning that goes on with its lemma's, as in "plural of cat:"


class ListEntry(NamedTuple):
    spelling: str
    reason: Reason
    written: str
    lemma: str = ""
    meaning: str = ""  # a word's definition; what any other kind of entry stands for
    also_reason: Reason | None = None
    also: str = ""
    rare: bool = False
    offensive: bool = False

    def line(self) -> str:
        """Tab-separated. The written form and the lemma are stored as changes to the field before them."""
        fields = (
            self.spelling,
            CODES[self.reason] + RARE_FLAG * self.rare + OFFENSIVE_FLAG * self.offensive,
            _change(self.spelling.lower(), self.written),
            _change(self.written, self.lemma or self.written),
            self.meaning,
            CODES[self.also_reason] + self.also if self.also_reason else "",
        )
        return "\t".join(fields).rstrip("\t")

    @classmethod
    def parse(cls, line: str) -> "ListEntry":
        spelling, code, written, lemma, meaning, also = (line.rstrip() + "\t" * 5).split("\t")[:6]
        written = _apply(spelling.lower(), written)
        lemma = _apply(written, lemma) if lemma else ""
        reason, also_reason = REASONS[code[0]], REASONS.get(also[:1])
        return cls(
            spelling, reason, written, lemma, meaning, also_reason, also[1:], RARE_FLAG in code, OFFENSIVE_FLAG in code
        )


def _change(old: str, new: str) -> str:
    """How many characters to drop from the end, then what to add: from "mangeons" to "manger" is "3r"."""
    if old == new:
        return ""
    kept = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    kept = min(len(old), len(new)) if kept is None else kept
    return f"{len(old) - kept}{new[kept:]}"


def _apply(old: str, change: str) -> str:
    added = change.lstrip("0123456789")
    return old[: len(old) - int(change.removesuffix(added) or 0)] + added
