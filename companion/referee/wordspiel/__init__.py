"""WordSpiel from the camera: reaches become acts, acts are told as rival stories, and the likeliest one is logged."""

from companion.referee.wordspiel.referee import WordSpielReferee

__all__ = ["WordSpielReferee"]
