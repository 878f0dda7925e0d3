"""A PDF that is drawn in black and grey, in millimetres from the top left corner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO

from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from companion.printing.paper import paper_size

# Bitstream Vera comes with ReportLab. It is embedded, so every printer makes the letters that the camera was tried on.
REGULAR, BOLD = "Vera", "VeraBd"
CAPITAL_HEIGHT = 0.729  # of Vera's size
OVERHANG = {"K": 0.11}  # the leg of this letter runs past the width that the font gives it
BLACK, GREY, WHITE = 0.0, 0.55, 1.0
PagePoint = tuple[float, float]


class Document:
    def __init__(self, paper: str, title: str) -> None:
        for font in (REGULAR, BOLD):
            if font not in pdfmetrics.getRegisteredFontNames():
                pdfmetrics.registerFont(TTFont(font, f"{font}.ttf"))
        self.paper = paper
        self.width, self.height = paper_size(paper)
        self._file = BytesIO()
        size = (self.width * mm, self.height * mm)
        self._canvas = Canvas(self._file, size, invariant=True, initialFontName=REGULAR)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("Table Companion")
        self._canvas.setViewerPreference("PrintScaling", "None")

    @contextmanager
    def page(self) -> Iterator[None]:
        self._canvas.translate(0, self.height * mm)
        self._canvas.scale(mm, -mm)
        yield
        self._canvas.showPage()

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1.0) -> Iterator[None]:
        """Draws with the origin moved there."""
        self._canvas.saveState()
        self._canvas.transform(scale, 0, 0, scale, x, y)
        yield
        self._canvas.restoreState()

    def line(self, *points: PagePoint, shade: float = BLACK, width: float = 0.2, dashed: bool = False) -> None:
        self._canvas.setStrokeGray(shade)
        self._canvas.setLineWidth(width)
        self._canvas.setDash([1.2, 1.0] if dashed else [])
        path = self._canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        self._canvas.drawPath(path)

    def frame(self, left: float, top: float, right: float, bottom: float, shade: float = BLACK) -> None:
        self.line((left, top), (right, top), (right, bottom), (left, bottom), (left, top), shade=shade)

    def block(self, left: float, top: float, right: float, bottom: float, shade: float = BLACK) -> None:
        self._canvas.setFillGray(shade)
        self._canvas.rect(left, top, right - left, bottom - top, stroke=0, fill=1)

    def blob(self, points: Sequence[PagePoint], shade: float = BLACK) -> None:
        """A filled shape: its first point, then three points for each Bézier curve."""
        self._canvas.setFillGray(shade)
        path = self._canvas.beginPath()
        path.moveTo(*points[0])
        for at in range(1, len(points), 3):
            path.curveTo(*points[at], *points[at + 1], *points[at + 2])
        self._canvas.drawPath(path, stroke=0, fill=1)

    def disc(self, x: float, y: float, radius: float, shade: float = BLACK) -> None:
        self._canvas.setFillGray(shade)
        self._canvas.circle(x, y, radius, stroke=0, fill=1)

    def text(self, text: str, x: float, baseline: float, size: float, font: str = REGULAR) -> None:
        self._write(text, x, baseline, size, font, squeeze=1.0)

    def sign(self, text: str, x: float, y: float, height: float, widest: float) -> None:
        """Bold characters of this capital height, centred on the point, and narrowed where they would not fit."""
        size = height / CAPITAL_HEIGHT
        width = pdfmetrics.stringWidth(text, BOLD, size) + OVERHANG.get(text, 0) * size
        squeeze = min(1.0, widest / width)
        self._write(text, x - width * squeeze / 2, y + height / 2, size, BOLD, squeeze)

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def _write(self, text: str, x: float, baseline: float, size: float, font: str, squeeze: float) -> None:
        self._canvas.saveState()
        self._canvas.setFillGray(BLACK)
        self._canvas.transform(squeeze, 0, 0, -1, x, baseline)
        self._canvas.setFont(font, size)
        self._canvas.drawString(0, 0, text)
        self._canvas.restoreState()
