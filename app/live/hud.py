"""Chooses the words around the scene: title, readings, hint, status and notices."""

from collections.abc import Sequence
from fractions import Fraction

import pygame

from app.live import readings
from app.live.playback import Playback
from app.live.scene import LiveScene
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from render.ui.boxes import draw_alert, draw_tag, tag_area
from render.ui.hud import MARGIN, POSTER_MARGIN, HudLayout, LegendRow, Reading, Tag
from render.ui.spacing import Spacing
from render.world.camera import Viewport
from scenes.scene import Scene

_HINT_SECONDS, _NOTICE_SECONDS, _FADE_SECONDS = 9.0, 1.2, 0.8
_FOR_VISITORS = (
    "notice.work_restored",
    "notice.trails_on",
    "notice.trails_off",
    "trials.disturbed",
)
"""The only notices that are shown in public."""


class Hud:
    def __init__(self, words: Catalogue, is_public: bool = False, is_poster: bool = False) -> None:
        """In public, captions are larger, hints name no keys, and nothing tells of the computer."""
        self.is_public = is_public
        self._words, self._margin = words, POSTER_MARGIN if is_poster else MARGIN
        self.problem = ""
        """Shown for as long as it is set."""
        self.recording: float | None = None
        """The length of the clip that is being recorded."""
        self._scene: Scene | None = None
        self.hint = ""
        """The name of the one that suits the running scene."""
        self.least_type = 0
        """No word is smaller."""
        self.heading_opacity = 1.0
        self.is_bare = False
        """Whether the title, the caption and the hint are left to an exhibit's own label."""
        self._hint, self._hint_left = "", _HINT_SECONDS
        self._is_hint_in_the_way = False
        self._notice_key, self._notice, self._notice_left = "", "", 0.0
        self._readings: list[Reading] = []
        self._legend: list[LegendRow] = []
        self._errors = readings.EnergyErrors()
        self._layout = HudLayout(pygame.Rect(0, 0, 640, 480), "", "", 0, 0)
        self._shortfalls: list[str] = []
        self.stoppages: list[str] = []
        """Why each pendulum that has been stopped stands still."""
        self._laid_out_for: object = None

    @property
    def notice(self) -> str:
        return self._notice if self._notice_left > 0 else ""

    @property
    def taken(self) -> list[pygame.Rect]:
        """Where the heading, the readings, the hint and two lines of status may be."""
        layout, area = self._layout, self._layout.area
        hint = pygame.Rect(area.left, area.bottom - layout.footer, area.width, layout.footer)
        status = pygame.Rect(0, 0, 9 * layout.small_size, 4.6 * layout.small_size)
        status.topright = (round(layout.status_corner[0]), round(layout.status_corner[1]))
        return [*map(pygame.Rect, layout.room.taken), hint, status]

    @property
    def heading(self) -> tuple[str, str]:
        """The title and the caption of what was last shown."""
        scene, pick = self._scene, self._words.pick
        return (pick(scene.title), pick(scene.caption)) if scene else ("", "")

    def notify(self, key: str, /, **values: object) -> None:
        if self.is_public and key not in _FOR_VISITORS:
            return
        self._notice_key, self._notice = key, self._words(key, **values)
        self._notice_left = _NOTICE_SECONDS + len(self._notice) / 14  # time to read it

    def age_notice(self, elapsed: float) -> None:
        self._notice_left -= elapsed

    def forget_notice(self, *keys: str) -> None:
        """If it is one of `keys`, or none are named."""
        if not keys or self._notice_key in keys:
            self._notice_left = 0.0

    def show_hint(self, shown: bool) -> None:
        self._hint_left = _HINT_SECONDS if shown else 0.0

    def update(
        self,
        elapsed: float,
        live: LiveScene,
        theme: Theme,
        area: pygame.Rect,
        hint: str,
        extra: Sequence[Reading] = (),
        least: int = 0,
    ) -> Viewport:
        """Returns the room that is left for the pendulums. `least` is the lab's type size, if it
        is open. There is then no hint."""
        self._hint_left -= elapsed
        self._readings = [*extra, *readings.readings(live, self._words)]
        self._legend = readings.legend(live, self._words, theme, self._errors)
        self._shortfalls = readings.shortfalls(live, self._words)
        self.stoppages = [each.stopped_by for each in live.simulation.pendulums if each.stopped_by]
        self.hint, table = hint, "kiosk" if self.is_public else "hint"
        self._hint = "" if least or self.is_bare else self._words(f"{table}.{hint}")
        return self._lay_out(live.scene, theme, area, least)

    def update_heading(self, scene: Scene, theme: Theme, area: pygame.Rect) -> Viewport:
        """As `update`, for a scene that is not running and so has nothing to read off."""
        self._readings, self._legend, self.stoppages, self._hint = [], [], [], ""
        return self._lay_out(scene, theme, area)

    def _lay_out(self, scene: Scene, theme: Theme, area: pygame.Rect, least: int = 0) -> Viewport:
        self._scene, least = scene, self.least_type or least
        title, caption = ("", "") if self.is_bare else self.heading
        content = (area, title, caption, len(self._readings), len(self._legend), theme.scale)
        if (content, least, self.is_bare) != self._laid_out_for:
            emphasis = 1.35 if self.is_public and not self.is_bare else 1
            self._layout = HudLayout(*content, emphasis, least, self.is_bare, self._margin)
            self._laid_out_for = (content, least, self.is_bare)
        return self._layout.room

    def add_marks(self, canvas: Canvas) -> None:
        self._layout.draw_swatches(canvas, self._legend, first=len(self._readings))

    def write(
        self,
        surface: pygame.Surface,
        theme: Theme,
        playback: Playback | None,
        tags: Sequence[Tag],
        covered: Sequence[pygame.Rect] = (),
    ) -> Spacing:
        """Without a `playback` there is no status. Returns what room is left for more labels."""
        layout, size, area = self._layout, self._layout.small_size, self._layout.area
        layout.write(surface, theme, self._readings, self._legend, self.heading_opacity)
        spacing = Spacing(area, [*map(pygame.Rect, layout.room.taken[:-1]), *covered])
        x, y = layout.status_corner
        for status in self.statuses(playback) if playback else ():
            box = draw_tag(surface, theme, status, size, theme.accent, (x, y), "topright", 1, area)
            spacing.taken.append(box)
            y = box.bottom + size / 3
        self._is_hint_in_the_way = False
        for tag in tags:
            own = size if tag.small else layout.caption_size
            box = tag_area(tag.words, own, tag.place, "center", area)
            box = spacing.near(box) or box
            draw_tag(surface, theme, tag.words, own, theme.text, box.center, within=area)
            self._is_hint_in_the_way |= box.bottom > area.bottom - 0.7 * layout.footer
        return spacing

    def write_alerts(self, surface: pygame.Surface, theme: Theme, is_browsing: bool) -> None:
        """Notices, hints and faults are over everything, and in no saved picture or clip."""
        size, whole = self._layout.small_size, surface.get_rect()
        top = whole.top + size
        if self.notice:
            self._write_notice(surface, theme, whole if is_browsing else self._layout.area)
        elif self._hint and self._hint_left > 0 and not (is_browsing or self._is_hint_in_the_way):
            opacity = self._hint_left / _FADE_SECONDS
            self._layout.write_hint(surface, theme, self._hint, opacity)
        if self.recording is not None:
            words = self._words("status.recording", seconds=int(self.recording))
            place = (whole.centerx if is_browsing else self._layout.area.centerx, top)
            top = (
                draw_tag(surface, theme, words, size, theme.tension, place, "midtop").bottom + size
            )
        if self.is_public:
            return
        area = self._layout.area  # the lab's buttons stay in sight
        if self.problem and not is_browsing:
            heading = self._words("notice.still_showing")
            draw_alert(surface, theme, heading, self.problem.splitlines(), size, top, area)
        elif self.stoppages and not is_browsing:
            draw_alert(surface, theme, self._words("notice.stuck"), self.stoppages, size, top, area)

    def _write_notice(self, surface: pygame.Surface, theme: Theme, area: pygame.Rect) -> None:
        size, opacity = self._layout.small_size, self._notice_left / _FADE_SECONDS
        place = (area.centerx, area.bottom - max(self._layout.footer / 2, 1.4 * size))
        draw_tag(surface, theme, self.notice, size, theme.text, place, "center", opacity, area)

    def statuses(self, playback: Playback) -> list[str]:
        statuses = [self._words("status.paused")] if playback.paused else []
        if self.is_public:
            return statuses
        if playback.speed != 1:
            statuses.append(self._words("status.speed", speed=Fraction(playback.speed)))
        if (reached := playback.slow_motion) is not None:
            speed = f"{reached:.1f}" if reached >= 0.1 else f"{max(reached, 1e-4):.1g}"
            statuses.append(self._words("status.slow_motion", speed=speed))
        return statuses + self._shortfalls
