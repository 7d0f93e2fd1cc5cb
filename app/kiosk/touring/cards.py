"""Makes the gallery's pictures during the tour, so that the first visitor finds them ready."""

from app.screens.gallery.screen import GalleryScreen
from app.screens.gallery.subjects import needs_threads
from app.screens.gallery.thumbnails import Thumbnails
from app.session.pictures import Shape
from app.session.session import Session

_SLICE = 0.09
"""The share of a frame's interval that is worked for."""
_LIGHT_FRAME = 0.54
"""A frame that took more than this share of its interval has none to spare."""
_SMOOTHING_SECONDS = 0.16


class GalleryPictures:
    """One at a time, and each only once, even if there are more than can be kept."""

    def __init__(self) -> None:
        self._thumbnails: Thumbnails | None = None
        self._left: list[tuple[int, Shape]] = []
        self._planned_for: object = None
        self._usual_frame = 0.0

    @property
    def is_done(self) -> bool:
        return bool(self._thumbnails) and not self._left

    def work(self, session: Session, spent: float) -> None:
        """This frame has taken `spent` seconds so far."""
        interval = session.frame_interval
        self._usual_frame += min(interval / _SMOOTHING_SECONDS, 1) * (spent - self._usual_frame)
        if self._usual_frame > _LIGHT_FRAME * interval:
            self.rest()
        elif spent > _LIGHT_FRAME * interval:
            return
        elif self._planned_for != (layout := (session.size, session.theme.scale)):
            self._planned_for = layout
            self._plan(session)
        elif self._thumbnails and self._left:
            wanted = dict(self._left[:1])
            self._thumbnails.work(wanted, session.theme, _SLICE * interval)
            if not self._thumbnails.missing(wanted, session.theme):
                del self._left[0]

    def rest(self) -> None:
        """Background threads would go on taking a core, so their picture is begun again later."""
        if self._thumbnails:
            self._thumbnails.stop_threads()

    def close(self) -> None:
        """Give up the pictures that are left."""
        self._left.clear()
        if self._thumbnails:
            self._thumbnails.close()

    def _plan(self, session: Session) -> None:
        """Those that `rest` would interrupt come last, so that they hold up no others."""
        self.close()
        gallery = GalleryScreen(session)
        shapes = gallery.shapes_in(session.size)
        self._left = sorted(shapes.items(), key=lambda card: needs_threads(gallery.scenes[card[0]]))
        self._thumbnails = Thumbnails(gallery.scenes, session.playlist.pictures, session.words)
