"""Whether the printed Otto decks are fun, by simulated play with a 20,000-word vocabulary."""

from collections import Counter
from statistics import mean, median

import click

from companion.words import LANGUAGES
from tools.otto_deck.playing import Player, casual, keen, play_game


@click.command(help=__doc__)
@click.option("--games", default=20, show_default=True, help="For each language; keen play gets a fifth as many.")
@click.option("--players", default=6, show_default=True)
def main(games: int, players: int) -> None:
    print("deck  style   turns  with a play  fewest turns a player  letters a word  median points  distinct words")
    for language in LANGUAGES:
        player = Player(language)
        for style, count in ((casual, games), (keen, max(1, games // 5))):
            played = [list(play_game(player, style, players, seed)) for seed in range(count)]
            turns = sum(map(len, played))
            plays = [turn.play for game in played for turn in game if turn.play]
            fewest = min(min(Counter(turn.seat for turn in game).values()) for game in played)
            print(
                f"{language:4}  {style.__name__:6}  {turns:5}  {len(plays) / turns:11.3f}  {fewest:21}  "
                f"{mean(len(play.word) for play in plays):14.1f}  {median(play.span.points for play in plays):13.0f}  "
                f"{len({play.word for play in plays}):14}"
            )


if __name__ == "__main__":
    main()
