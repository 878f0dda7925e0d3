"""The word judge and its lists."""

from companion.words.judge import Judge
from companion.words.spelling import BUTTERFLY, LANGUAGES, spell
from companion.words.verdict import Reading, Reason, Verdict

__all__ = ["BUTTERFLY", "LANGUAGES", "Judge", "Reading", "Reason", "Verdict", "spell"]
