"""Imports PyAV without a false alarm.

On Apple silicon it and OpenCV each bring an FFmpeg, and loading the second warns of "mysterious crashes". The classes
that clash belong to FFmpeg's own camera input, which is never used here.
"""

import sys
from contextlib import nullcontext

from vision.sources.files import native_warnings_dropped

with native_warnings_dropped() if sys.platform == "darwin" else nullcontext():
    import av
    import cv2  # noqa: F401  # the warning comes with whichever is second

__all__ = ["av"]
