"""Where two boxes meet."""

from vision.cards import Box


def common(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def overlap(one: Box, other: Box) -> bool:
    left, top, right, bottom = common(one, other)
    return left < right and top < bottom
