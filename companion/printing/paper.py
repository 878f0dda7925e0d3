"""Paper sizes, and where cards lie on them. Lengths are millimetres from the top left corner."""

from dataclasses import dataclass

from companion.errors import BadInput

PAPER_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


def paper_size(paper: str) -> tuple[float, float]:
    if paper not in PAPER_SIZES:
        raise BadInput("printing.no_such_paper", paper=paper, known=", ".join(PAPER_SIZES))
    return PAPER_SIZES[paper]


@dataclass(frozen=True)
class Grid:
    """Cards edge to edge, so that one cut parts two. It is centred, so that backs fall behind their faces."""

    card_width: float
    card_height: float
    columns: int
    rows: int

    @property
    def cards(self) -> int:
        return self.columns * self.rows

    def bounds(self, paper: str) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        page_width, page_height = paper_size(paper)
        width, height = self.columns * self.card_width, self.rows * self.card_height
        left, top = (page_width - width) / 2, (page_height - height) / 2
        return left, top, left + width, top + height

    def corners(self, paper: str) -> list[tuple[float, float]]:
        """Each card's top left corner, in reading order."""
        left, top, _, _ = self.bounds(paper)
        return [
            (left + column * self.card_width, top + row * self.card_height)
            for row in range(self.rows)
            for column in range(self.columns)
        ]
