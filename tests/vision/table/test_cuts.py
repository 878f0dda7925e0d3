"""Which frames show the table from another place."""

import cv2
import numpy as np
import pytest

from vision.table.cuts import Cuts


def wood(seed):
    return 120 + 15 * cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(36, 64)).astype(np.float32), (3, 3), 0)


def with_an_arm(grey):
    return cv2.line(grey.copy(), (0, 30), (34, 16), 40, 5)


@pytest.mark.parametrize(
    ("then", "is_cut"), [(wood(2), True), (with_an_arm(wood(1)), False), (0.5 * wood(1), False), (wood(1), False)]
)
def test_another_view_of_the_same_wood_is_a_cut_and_an_arm_or_a_lamp_is_not(then, is_cut):
    cuts = Cuts()
    assert [cuts.see(grey) for grey in (wood(1), wood(1), then)] == [True, False, is_cut]


def test_the_grain_of_a_camera_over_a_plain_table_is_no_cut():
    cuts = Cuts()
    assert [cuts.see(110 + wood(seed) / 10) for seed in range(20)][1:] == [False] * 19
