"""The cameras of this computer, by name: their numbers change from run to run."""

import sys
from collections import Counter
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

# Best first. Media Foundation, Windows' default, can take 12 s to open a camera.
BACKENDS = {
    "win32": (cv2.CAP_DSHOW, cv2.CAP_MSMF),
    "darwin": (cv2.CAP_AVFOUNDATION,),
    "linux": (cv2.CAP_V4L2,),
}


@dataclass(frozen=True)
class Route:
    """One way to open a camera. Each backend numbers the cameras in its own way."""

    index: int
    backend: int


@dataclass(frozen=True)
class Camera:
    name: str
    routes: tuple[Route, ...]

    @property
    def number(self) -> int:
        return self.routes[0].index


def list_cameras(platform: str = sys.platform) -> tuple[Camera, ...]:
    """Opens none of them. A second camera of the same model is named "Model (2)"."""
    routes: dict[str, list[Route]] = {}
    for backend in BACKENDS.get(platform, (cv2.CAP_ANY,)):
        try:
            found = enumerate_cameras(backend)
        except (OSError, RuntimeError):
            continue
        seen: Counter[str] = Counter()
        for info in sorted(found, key=lambda info: info.index):
            model = (info.name or "").strip() or "Camera"
            seen[model] += 1
            name = model if seen[model] == 1 else f"{model} ({seen[model]})"
            routes.setdefault(name, []).append(Route(info.index, backend))
    return tuple(Camera(name, tuple(ways)) for name, ways in routes.items())
