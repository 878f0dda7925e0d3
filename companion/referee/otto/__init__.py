"""Otto from the camera: which cards were laid where, whose turn that was, and what to log."""

from companion.referee.otto.referee import OttoReferee

__all__ = ["OttoReferee"]
