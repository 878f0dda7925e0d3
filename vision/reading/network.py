"""Runs a trained model with OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError

MODELS = Path(__file__).parent / "models"


class Network:
    def __init__(self, path: Path) -> None:
        try:
            # From bytes, since OpenCV cannot open every path on Windows.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error) as error:
            raise VisionError("reading.model_damaged", name=path.name) from error
        self._lock = threading.Lock()  # a photograph may be read while the camera is followed

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        with self._lock:
            self._net.setInput(np.ascontiguousarray(batch, np.float32))
            return np.array(self._net.forward())
