"""Writes the printed decks' cards to each game's folder."""

import textwrap

from companion.printing.decks import deck_file
from companion.words import LANGUAGES, Judge
from tools.otto_deck.choosing import letter_deck, otto_deck, vocabulary


def main() -> None:
    for language in LANGUAGES:
        words = vocabulary(language)
        for deck, cards in (("otto", otto_deck(words, Judge(language))), ("wordspiel", letter_deck(words))):
            lines = textwrap.fill(" ".join(map(str, cards)), 72, break_on_hyphens=False)
            deck_file(deck, language).write_text(f"{lines}\n", encoding="ascii", newline="\n")
            print(f"{deck}, {language}:\n{lines}")


if __name__ == "__main__":
    main()
