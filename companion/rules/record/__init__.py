"""The text record: a game as lines that people type and the dashboard exports. See docs/players/records.md."""

from companion.rules.header import EDITION, SWITCHES

RECORD_FORMAT = EDITION  # a record's format is the edition of the rules that it is played by
RULE_NAMES = {name.replace("_", "-"): name for name in SWITCHES}
EMPTY_FIELD = "-"
PLAIN_WORD = "word"  # the reason that goes without saying
