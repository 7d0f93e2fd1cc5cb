"""An exhibit's folder: reading it, following edits to it, and keeping its last good version."""

from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.folder import is_exhibit
from app.kiosk.exhibit.keys import OTHER_KEYS, PARAMETERS, TOUR
from app.kiosk.exhibit.reading import exhibit_of, load_exhibit
from app.kiosk.exhibit.source import Source

__all__ = [
    "OTHER_KEYS",
    "PARAMETERS",
    "TOUR",
    "Exhibit",
    "Source",
    "exhibit_of",
    "is_exhibit",
    "load_exhibit",
]
