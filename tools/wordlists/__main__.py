"""Builds companion/words/data from Debian's scowl, wordnet-base, wdutch and hunspell-fr-comprehensive, and wordfreq."""

import shutil
from collections import Counter
from pathlib import Path

import click

from companion.words.entries import ListEntry
from companion.words.spelling import LANGUAGES
from companion.words.wordlist import DATA
from tools.wordlists import by_case
from tools.wordlists.dutch import dutch_readings
from tools.wordlists.english import English
from tools.wordlists.french import french_readings

PACKAGES = ("scowl", "wordnet-base", "wdutch", "hunspell-fr-comprehensive")


def build(language: str, share: Path) -> tuple[list[ListEntry], list[str]]:
    """A language's entries in order, and its common words."""
    if language == "en":
        english = English(share / "dict/scowl", share / "wordnet")
        entries = english.entries()
        return entries, english.common(entries)
    if language == "nl":
        readings = dutch_readings(share / "dict/dutch")
    else:
        readings = french_readings(share / "hunspell/fr.aff", share / "hunspell/fr.dic")
    entries = by_case.choose(readings, language)
    return entries, by_case.common(entries, language)


def write(path: Path, text: str) -> None:
    """In one step, so that a running judge never reads half a list."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)


@click.command(help=__doc__)
@click.argument("languages", type=click.Choice(LANGUAGES), nargs=-1)
@click.option("--share", type=click.Path(path_type=Path), default="/usr/share", help="Where the packages' files lie.")
def main(languages: tuple[str, ...], share: Path) -> None:
    notices = {package: share / "doc" / package / "copyright" for package in PACKAGES}
    if missing := [package for package, notice in notices.items() if not notice.exists()]:
        raise click.ClickException(f"install the Debian packages {', '.join(missing)}")
    for language in languages or LANGUAGES:
        entries, common = build(language, share)
        write(DATA / language / "spellings.txt", "\n" + "".join(f"{entry.line()}\n" for entry in entries))
        write(DATA / language / "common.txt", "".join(f"{word}\n" for word in common))
        counts = Counter(entry.reason for entry in entries)
        click.echo(f"{language}: " + ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common()))
    for package, notice in notices.items():
        shutil.copyfile(notice, DATA / "licences" / f"{package}.txt")
    shutil.copyfile(share / "common-licenses/MPL-2.0", DATA / "licences/MPL-2.0.txt")


if __name__ == "__main__":
    main()
