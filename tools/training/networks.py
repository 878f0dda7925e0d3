"""The finder and the namer.

Cards lie at any angle, so each filter is used at four quarter turns. A lesson at one turn then teaches all four, which
is what lets one core train them in an hour. Exported, they are plain convolutions.
"""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reading import labels
from vision.reading.labels import ANGLE_BINS, GEOMETRY, KINDS, LABELS

TURNS = 4
EMBEDDING = 512


class Turning(nn.Module):
    """A convolution whose output has a block of channels for each quarter turn of its filters, anticlockwise."""

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> None:
        super().__init__()
        blocks = 1 if inputs % TURNS else TURNS  # a picture's own channels do not turn
        self._stride, self._padding = stride, padding
        self.weight = nn.Parameter(torch.randn(outputs // TURNS, kernel, kernel, blocks, inputs // blocks))
        self.weight.data *= 0.6 / (inputs * kernel**2) ** 0.5

    def filters(self) -> Tensor:
        turned = [self.weight.roll(turn, 3).rot90(turn, (1, 2)) for turn in range(TURNS)]
        return torch.cat(turned).flatten(3).permute(0, 3, 1, 2)

    def train(self, mode: bool = True) -> Self:
        self._fixed = self.filters().detach().contiguous()
        return super().train(mode)

    def forward(self, planes: Tensor) -> Tensor:
        filters = self.filters() if self.training else self._fixed
        if self.training and planes.shape[2] == filters.shape[2] and not self._padding:  # far quicker as a product
            return functional.linear(*(part.permute(0, 2, 3, 1).flatten(1) for part in (planes, filters)))[
                ..., None, None
            ]
        return functional.conv2d(planes, filters, None, self._stride, self._padding)


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, padding: int = 1) -> nn.Sequential:
    return nn.Sequential(Turning(inputs, outputs, kernel, stride, padding), nn.BatchNorm2d(outputs), nn.ReLU(True))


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
        self.fine = nn.Sequential(_layer(3, 32, 6, 4, 1), _layer(32, 32))
        self.middle = nn.Sequential(_layer(32, 64, 2, 2, 0), _Residual(64, 1))
        self.coarse = nn.Sequential(_layer(64, 96, 2, 2, 0), _Residual(96, 2), _layer(96, 64, 1, 1, 0))
        self.merge_middle = _layer(64, 32)
        self.merge_fine = _layer(32, 32)
        self.head = nn.Conv2d(32, labels.OF_CARD.stop, 1)
        nn.init.constant_(self.head.bias[: len(KINDS)], -4.5)

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        middle = self.merge_middle(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(self.merge_fine(fine + functional.interpolate(middle, scale_factor=2.0)))


def _turned(answers: Tensor) -> Tensor:
    """What the namer's answers, along the first axis, become when its crop is turned a quarter anticlockwise."""
    joint, geometry = answers.split([len(LABELS) * ANGLE_BINS, GEOMETRY])
    joint = joint.unflatten(0, (-1, ANGLE_BINS)).roll(-ANGLE_BINS // TURNS, 1).flatten(0, 1)
    x, y, log_zoom, is_index, *corners = geometry
    corners = corners[2:] + corners[:2]
    corners = [value for x, y in zip(corners[::2], corners[1::2], strict=True) for value in (y, -x)]
    return torch.cat([joint, torch.stack([y, -x, log_zoom, is_index, *corners])])


class Namer(nn.Module):
    """Scores every label at every angle together, since M one way up is W the other."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 64, 7, 3, 1),
            _layer(64, 96, 3, 2, 0),
            _Residual(96, 1),
            _layer(96, 128, 3, 1, 0),
            _layer(128, 192, 3, 1, 0),
            _layer(192, EMBEDDING, 3, 1, 0),
            nn.Flatten(),
        )
        self.head = nn.Parameter(torch.randn(len(LABELS) * ANGLE_BINS + GEOMETRY, EMBEDDING // TURNS) * 0.01)
        self.bias = nn.Parameter(torch.zeros(len(self.head)))

    def _weights(self) -> Tensor:
        blocks = [self.head]
        for _ in range(TURNS - 1):
            blocks.append(_turned(blocks[-1]))
        return torch.cat(blocks, dim=1)

    def train(self, mode: bool = True) -> Self:
        self._fixed = self._weights().detach()
        return super().train(mode)

    def forward(self, crops: Tensor) -> Tensor:
        """The logit of each label at each angle, the geometry and the embedding, side by side."""
        features = self.body(crops)
        answers = functional.linear(features, self._weights() if self.training else self._fixed, self.bias)
        return torch.cat([answers, features], dim=1)
