"""The finder and the namer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reading.labels import ANGLE_BINS, GEOMETRY, KINDS, LABELS, OFFSET_Y

EMBEDDING = 256


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(*(_layer(width, width) for _ in range(depth)))

    def forward(self, planes: Tensor) -> Tensor:
        return planes + self.layers(planes)


class Finder(nn.Module):
    """Heat maps of glyph centres at stride 4. The deep branch sees enough around a glyph to tell a card from a box."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 32, 4, 8), _layer(32, 32))
        self.fine[0][0].padding = (2, 2)
        self.middle = nn.Sequential(_layer(32, 48, 2), _Residual(48, 1))
        self.coarse = nn.Sequential(_layer(48, 80, 2), _Residual(80, 2), _layer(80, 48, kernel=1))
        self.merge_middle = nn.Sequential(_layer(48, 48), _layer(48, 32, kernel=1))
        self.merge_fine = _layer(32, 16)
        self.head = nn.Conv2d(16, OFFSET_Y + 1, 1)
        nn.init.constant_(self.head.bias[: len(KINDS)], -4.5)

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        middle = self.merge_middle(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(self.merge_fine(fine + functional.interpolate(middle, scale_factor=2.0)))


class Namer(nn.Module):
    """Scores every label at every angle together, since M one way up is W the other."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 32, 2, 5),
            _layer(32, 64, 2),
            _Residual(64, 1),
            _layer(64, 128, 2),
            _Residual(128, 1),
            _layer(128, 160, 2),
            nn.Flatten(),
            nn.Linear(160 * 9, EMBEDDING, bias=False),
            nn.BatchNorm1d(EMBEDDING),
            nn.ReLU(inplace=True),
        )
        self.labels = nn.Linear(EMBEDDING, len(LABELS))
        self.angles = nn.Linear(EMBEDDING, len(LABELS) * ANGLE_BINS)
        self.geometry = nn.Linear(EMBEDDING, GEOMETRY)

    def forward(self, crops: Tensor) -> Tensor:
        """Label logits, each label's angle logits, the geometry and the embedding, side by side."""
        features = self.body(crops)
        return torch.cat([self.labels(features), self.angles(features), self.geometry(features), features], dim=1)
