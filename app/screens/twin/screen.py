"""What keys and presses do to a recording and its twin. The open scene waits, untouched."""

import pygame

import assets
from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Hover, Input, Key, Pinch, Press, Scroll
from app.lab.dock import presses
from app.lab.dock.dock import Dock
from app.lab.dock.keys import key_down
from app.live.framing import ZOOM_PER_NOTCH
from app.live.gestures import Pan
from app.live.playback import Playback
from app.live.scene import LiveScene
from app.screens.twin.curves import Traces
from app.screens.twin.pair import Pair
from app.screens.twin.panel import Panel, divided
from app.screens.twin.plots import Plots, SpanDrag
from app.screens.twin.stage import Stage
from app.screens.twin.study import Study
from app.session.screen import Savable, Screen
from app.session.session import Session
from render.ui.widgets import Picture, Style, type_size
from scenes.format.document import stamp_of
from scenes.format.instruments import CARDS
from sim.arrays import Point

_STUDYING = (Action.LAB, *CARDS)
"""These leave for a scene of the twin alone."""
_PASSED_ON = (
    *(Action.BACK, Action.TWIN, Action.QUIT, Action.FULL_SCREEN, Action.THEME, Action.HELP),
    *(Action.GALLERY, Action.PREVIOUS_SCENE, Action.NEXT_SCENE),
    *(Action.SCREENSHOT, Action.CLIP, Action.SAVE_AS, Action.HAND, Action.THROW),
)


class TwinScreen(Screen):
    def __init__(self, session: Session) -> None:
        self._session, rules = session, session.rules
        self.playback = Playback(rules.starts_paused, rules.speed, session.playback.clock)
        self.dock, self.stage = Dock(session.words, session.theme), Stage(session, self.playback)
        self._study: Study | None = None
        self.pair: Pair | None = None
        self.plots: Plots | None = None

    @property
    def study(self) -> Study:
        assert self._study
        return self._study

    @property
    def live(self) -> LiveScene | None:
        return self.pair.live if self.pair else None

    @property
    def savable(self) -> Savable:
        plots = self.plots.for_paper() if self.plots else []
        scenes = {"set_up": self.pair.set_up, "moment": self.pair.moment} if self.pair else {}
        tables = self.plots.traces.tables(self._session.words) if self.plots else []
        return Savable(self.study.path.stem, scenes, plots, tables)

    def open(self) -> bool:
        """A recording that has not changed is as the user left it."""
        path, old = self._session.recording or assets.EXAMPLE_RECORDING, self._study
        if not (
            old and (old.job or old.outcome) and (old.path, old.stamp) == (path, stamp_of(path))
        ):
            self.stop()
            self._study, self.pair, self.plots = Study(path), None, None
        self.dock.leave()
        return True

    def closed(self) -> None:
        self.stop()

    def stop(self) -> None:
        if self._study:
            self._study.cancel()

    def handle(self, given: Input) -> bool:
        session, dock = self._session, self.dock
        aim = session.pointers.pixel or self.stage.room.center
        match given:
            case str():
                return self._act(given)
            case Key():
                return key_down(dock, given.event)
            case Press() if gesture := self._gesture_for(given):
                session.pointers.begin(gesture, given.who)
            case Hover():
                dock.hover(given.pixel)
            case Scroll() if dock.pane_at(aim):
                presses.turn_wheel(dock, aim, given.notches)
            case Pinch() if dock.pane_at(aim):
                presses.zoom(dock, aim, given.factor)
            case Scroll() if not self.pair:
                self.stage.message.scroll(-4 * given.notches * dock.style.size)
            case Scroll() if self.pair and not session.pointers.holding:
                self.pair.framing.zoom(aim, ZOOM_PER_NOTCH**given.notches)
            case Pinch() if self.pair and not session.pointers.holding:
                self.pair.framing.zoom(aim, given.factor)
        return True

    def claims(self, key: pygame.Event) -> bool:
        return self.dock.typing is not None

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        session, dock, study = self._session, self.dock, self.study
        size = type_size(session.size, session.theme.scale)
        dock.style = Style(session.theme, size, session.words.decimals)
        if study.update():
            self._show_outcome(area)
        self._lay_out(area)
        session.hud.update_heading(session.live.scene, session.theme, self.stage.room)
        if self.pair:
            self.pair.update(elapsed, self.stage.room)
        if self.plots:
            if not any(isinstance(each, SpanDrag) for each in session.pointers.gestures.values()):
                self.plots.show_span(study.choices.request.start, study.choices.request.end)
            self.plots.update(session.theme)
        pixel = session.pointers.pixel
        self.is_pointing = bool(self.pair and self.pair.handling.is_on_something) or bool(
            pixel and self._handle_at(pixel) is not None
        )
        return area

    def draw(self, surface: pygame.Surface) -> None:
        self.stage.draw(surface, self.dock.style, self.pair)
        self.dock.draw(surface)

    def _show_outcome(self, area: pygame.Rect) -> None:
        session, outcome = self._session, self.study.outcome
        assert outcome
        self.pair = self.plots = None
        if outcome.twin and outcome.scene:
            if session.pointers.holding:
                session.pointers.cancel()
            self.pair = Pair(outcome.twin, outcome.scene, session, self.playback, area)
        if traces := Traces.of(outcome):
            self.plots = Plots(traces, self.pair, session.words)

    def _lay_out(self, area: pygame.Rect) -> None:
        session, style, study = self._session, self.dock.style, self.study
        panel = Panel(study, self.plots, session.words, session.act, self._close)
        content = panel.content(self.playback.paused)
        stage_area, panel_area = divided(area, style, content)
        self.stage.lay_out(stage_area, style, study, self.pair)
        self.dock.lay_out(area, {"twin": (panel_area, content)})

    def _close(self) -> None:
        self._session.screens.close(Action.TWIN)

    def _act(self, action: str) -> bool:
        """No action may reach the hidden scene, which could lose what the user has made of it."""
        session, pair, playback = self._session, self.pair, self.playback
        match action:
            case Action.BACK if self.study.job and self.study.outcome:
                self.study.cancel()
                return True
            case Action.ENTER_LAB:
                self.dock.focus = next(iter(self.dock.controls()), "")
            case Action.SLOWER | Action.FASTER:
                playback.change_speed(1 if action == Action.FASTER else -1)
            case _ if not pair:
                pass
            case Action.PAUSE:
                session.pointers.cancel()
                playback.set_paused(not playback.paused, pair.live)
            case Action.STEP:
                playback.step(pair.live)
            case Action.RESTART:
                pair.restart(pair.began)
            case Action.RESET:
                playback.speed = session.rules.speed
                pair.restart()
                self._act(Action.FIT)
            case Action.FIT if self.plots:
                pair.framing.fit()
                self.plots.show_all()
            case Action.TRAILS:
                pair.live.show_trails = not pair.live.show_trails
            case Action.EXPORT:
                session.capture.export(self.savable.tables, self.study.path.stem)
            case Action.SAVE:
                session.capture.save_scene(pair.moment)
            case _ if action in _STUDYING:
                session.present(pair.live.scene, afresh=True)
                session.act(action)
        return action not in _PASSED_ON

    def _handle_at(self, pixel: Point) -> int | None:
        found = self.dock.at(pixel)
        is_on_plots = found and isinstance(found.widget, Picture)
        return self.plots.handle_at(pixel, self.dock.style) if self.plots and is_on_plots else None

    def _gesture_for(self, press: Press) -> Gesture | None:
        pixel, pair = press.pixel, self.pair
        if self.plots and (which := self._handle_at(pixel)) is not None:
            self.dock.leave()
            return SpanDrag(pixel, self.plots, which, lambda a, b: self.study.ask(start=a, end=b))
        if self.dock.pane_at(pixel):
            return presses.press(self.dock, pixel)
        self.dock.leave()
        if not pair:
            return None
        is_plain = press.button == pygame.BUTTON_LEFT and not self._session.pointers.snapping
        return (
            (pair.handling.catch_at(pixel, self._missed) if is_plain else None)
            or pair.handling.gesture_at(pixel, pushing=press.button == pygame.BUTTON_RIGHT)
            or Pan(pixel, pair.framing, self._missed, True, may_catch=is_plain)
        )

    def _missed(self, gesture: Gesture) -> None:
        if not gesture.dragged and gesture.clicks == 2:
            self._act(Action.FIT)
        elif isinstance(gesture, Pan) and gesture.dragged:
            self._session.hud.notify("notice.view_moved")
