"""The saved camera profiles, and which of them fits the picture."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from calibration.camera_profile import CameraProfile, backdrop_of, checked_area
from calibration.lens import size_of
from calibration.plane import Plane, Size, plane_of_rectangle
from calibration.profiles import Shelf, new_id
from calibration.survey import STEEP
from vision.cards import Image, Point
from vision.errors import VisionError
from vision.observation import Polygon

PATIENCE = 3.0  # seconds: a camera's first frames are dark, and people lean into the picture
PLACES_KEPT = 5  # for each camera


class Cameras:
    def __init__(self, folder: Path | None) -> None:
        self.shelf = Shelf(folder, "camera", CameraProfile.from_json)
        self.name = ""
        self.in_use: CameraProfile | None = None
        self.set_aside: CameraProfile | None = None  # this camera's latest, when it does not fit the picture
        self._misfit_since: float | None = None

    @property
    def plane(self) -> Plane | None:
        return self.in_use.plane if self.in_use else None

    @property
    def mirrored(self) -> bool:
        return self.in_use is not None and self.in_use.mirrored

    def area_in(self, size: Size) -> Polygon | None:
        return self.in_use.area_in(size) if self.in_use else None

    def switch(self, name: str) -> None:
        self.name, self.in_use, self.set_aside, self._misfit_since = name, None, None, None

    def recognise(self, image: Image, time: float, patience: float = PATIENCE) -> None:
        """Takes up a profile that fits the picture, and sets aside one that has stopped fitting."""
        candidates = [self.in_use] if self.in_use else []
        candidates += [known for known in reversed(self.shelf.profiles.values()) if known.camera == self.name]
        if fitting := next((known for known in candidates if known.fits(image)), None):
            self.in_use, self.set_aside, self._misfit_since = fitting, None, None
            return
        if self._misfit_since is None:
            self._misfit_since = time
        if candidates and time - self._misfit_since >= patience:
            self.in_use, self.set_aside = None, self.set_aside or candidates[0]

    def learn(self, image: Image, plane: Plane | None, mirrored: bool) -> None:
        self._keep(replace(self._profile(image), plane=plane, mirrored=mirrored))

    def mark_area(self, image: Image, corners: Sequence[Point] | None) -> None:
        """Corners that look like a rectangle on the table give its plane too, until the cards say otherwise."""
        profile = replace(self._profile(image), area=None if corners is None else checked_area(corners))
        if (area := profile.area_in(profile.size)) and not profile.plane:
            plane = plane_of_rectangle(area, profile.size)
            profile = replace(profile, plane=plane if plane and plane.tilt > STEEP else None)
        self._keep(profile)

    def use_anyway(self, image: Image, profile_id: str) -> None:
        if profile_id not in self.shelf.profiles:
            raise VisionError("profiles.gone")
        self.in_use = self.shelf.profiles[profile_id]
        self._keep(self._profile(image))

    def delete(self, profile_id: str) -> None:
        self.shelf.delete(profile_id)
        if any(known and known.id == profile_id for known in (self.in_use, self.set_aside)):
            self.switch(self.name)

    def _profile(self, image: Image) -> CameraProfile:
        """The one in use, or a new one, for the picture as it is now."""
        size, backdrop = size_of(image), backdrop_of(image)
        if self.in_use:
            return replace(self.in_use, camera=self.name, size=size, backdrop=backdrop)
        return CameraProfile(new_id(), self.name, size, backdrop)

    def _keep(self, profile: CameraProfile) -> None:
        self.in_use, self._misfit_since = profile, None
        if profile.area or not (self.set_aside and self.set_aside.area):  # lost corners stay worth a notice
            self.set_aside = None
        if not self.name:  # a recording, which says nothing about any camera
            return
        self.shelf.save(profile)
        places = [known for known in self.shelf.profiles.values() if known.camera == self.name]
        # What was learned without help is learned again in a second, so it goes before corners marked by hand.
        for known in sorted(places[:-1], key=lambda known: known.area is not None)[: max(0, len(places) - PLACES_KEPT)]:
            self.shelf.delete(known.id)
