"""A game as a file to take away: the text record, a table of turns for spreadsheets, or the game report.

The last two carry the record as well, so that any of the three can be brought back.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from companion.errors import BadInput
from companion.rules.header import Header
from companion.rules.judging import judge_for
from companion.rules.record.reading import Record, read_record
from companion.rules.record.writing import write_record
from companion.rules.report import report
from companion.rules.state import Game
from companion.words import Judge

COLUMNS = (
    "round",
    "turn",
    "player",
    "action",
    "cards",
    "word",
    "valid",
    "withdrawn",
    "points",
    "provisional",
    "record",
)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Download:
    name: str  # plain ASCII, with nothing in it that a user typed
    media_type: str
    data: bytes


def as_record(game: Game, record: str) -> bytes:
    return record.encode()


def as_report(game: Game, record: str) -> bytes:
    return (json.dumps(report(game) | {"record": record}, ensure_ascii=False, indent=1) + "\n").encode()


def as_table(game: Game, record: str) -> bytes:
    text = io.StringIO()
    # All text is quoted, so that a semicolon in a name starts no new cell where spreadsheets split on those.
    table = csv.DictWriter(text, COLUMNS, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
    table.writeheader()
    table.writerows({column: cell(value) for column, value in row.items()} for row in table_rows(game))
    # Semicolons are escaped, since `cell` may have to add to what follows one.
    table.writerows({"record": line.replace("%", "%25").replace(";", "%3B")} for line in record.splitlines() if line)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def table_rows(game: Game) -> Iterator[dict[str, object]]:
    for number, (played, reported) in enumerate(zip(game.rounds, report(game)["rounds"], strict=True), 1):
        for turn, fields in enumerate(reported["turns"], 1):
            yield {**fields, "round": number, "turn": turn}
        for player, points in played.result.scores.items() if played.result else ():
            yield {"round": number, "player": player, "action": "score", "points": points}
    for player, points in game.scores.items():
        yield {"player": player, "action": "total", "points": points, "provisional": game.provisional}


def cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return ";".join(
            f"'{part}" if part.lstrip(" ").startswith(FORMULA_STARTS) else part for part in value.split(";")
        )
    return value


EXPORT_FORMATS: dict[str, tuple[str, Callable[[Game, str], bytes]]] = {
    "txt": ("text/plain; charset=utf-8", as_record),
    "csv": ("text/csv; charset=utf-8", as_table),
    "json": ("application/json", as_report),
}


def export(game: Game, started: float, suffix: str) -> Download:
    if suffix not in EXPORT_FORMATS:
        raise BadInput("store.no_such_format", known=", ".join(EXPORT_FORMATS))
    media_type, write = EXPORT_FORMATS[suffix]
    return Download(f"{file_stem(game, started)}.{suffix}", media_type, write(game, write_record(game, started)))


def read_game(text: str, name: str, judge_of: Callable[[Header], Judge] = judge_for) -> Record:
    """A typed record, or an export in any format. Errors name the file."""
    try:
        if re.search(r'^ *\{\s*"', text, re.MULTILINE):
            return _from_report(text, judge_of)
        if header := re.search(r'^"?round"?([,;\t]) ?"?turn"?\1.*', text, re.MULTILINE | re.IGNORECASE):
            return _from_table(header[0].lower() + text[header.end() :], header[1], judge_of)
        return read_record(text, judge_of)
    except BadInput as error:
        raise BadInput("records.in_file", file=name, cause=error) from None


def _from_report(text: str, judge_of: Callable[[Header], Judge]) -> Record:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput("store.damaged_export") from error
    if not isinstance(given, dict) or not isinstance(given.get("record"), str):
        raise BadInput("store.results_only")
    record = read_record(given["record"], judge_of)
    if given.get("scores") != record.game.scores:
        raise BadInput("store.edited_export")
    return record


def _from_table(text: str, delimiter: str, judge_of: Callable[[Header], Judge]) -> Record:
    try:
        rows = list(csv.DictReader(io.StringIO(text), delimiter=delimiter, restval="", skipinitialspace=True))
    except csv.Error as error:
        raise BadInput("store.damaged_export") from error
    if not (lines := [unquote(row["record"]) for row in rows if row.get("record")]):
        raise BadInput("store.results_only")
    record = read_record("\n".join(lines), judge_of)
    given = [_essentials(row) for row in rows if row.get("action", "").strip() not in ("", "action")]
    if given != [_essentials(row) for row in table_rows(record.game)]:
        raise BadInput("store.edited_export")
    return record


def _essentials(row: Mapping[str, object]) -> list[str]:
    """What a spreadsheet leaves as it is, unless somebody edits it."""
    cells = ("" if row.get(column) is None else str(row[column]) for column in ("action", "cards", "points"))
    return [re.sub(r"[.,]0+$", "", text.strip().upper()) for text in cells]


def file_stem(game: Game, moment: float) -> str:
    return f"{game.header.game}-{datetime.fromtimestamp(moment):%Y-%m-%d-%H%M}"
