"""The word judge and its lists."""

from companion.words.judge import Judge
from companion.words.spelling import LANGUAGES, spell
from companion.words.verdict import OtherSense, Reason, Verdict

__all__ = ["LANGUAGES", "Judge", "OtherSense", "Reason", "Verdict", "spell"]
