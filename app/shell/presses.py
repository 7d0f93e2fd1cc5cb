"""What a press lands on, whether it is the mouse's, a finger's or the ghost's."""

from collections.abc import Hashable

from app.input.bindings import Action
from app.live.gestures import Pan
from app.live.handling import MOUSE
from app.maps.view import MapDrag
from app.shell.player import Player
from sim.arrays import Point


def press(player: Player, who: Hashable, pixel: Point, pushing: bool = False) -> None:
    pointer, show = player.pointer, player.current
    pointer.cancel(who)
    player.notice_pointer()
    if not pointer.make_room():
        return
    if player.gallery.is_open:
        pointer.cancel()  # the newest finger browses, so that a resting one is no obstacle
        pointer.begin(player.gallery.press(pixel, player.show), who)
    elif builder := player.editing:
        if not player.covers(pixel):
            pointer.begin(builder.press(pixel), who)
    elif show.lab.is_shown and show.lab.dock.area.collidepoint(pixel):
        pointer.begin(show.lab.dock.press(pixel), who)
    else:
        show.lab.dock.leave()
        if pointer.is_on_ring(pixel):  # at the edge, it may lie under a button
            pointer.press(pixel, pushing, who)
        elif action := player.offers.action_at(pixel):
            player.act(action)
        elif carrying := show.lab.overlays.gesture_at(pixel, show.framing, show.unit):
            pointer.begin(carrying, who)
        elif show.map and show.map.panel.plot.collidepoint(pixel):
            pointer.begin(MapDrag(pixel, show.map), who)
        elif not player.covers(pixel):
            pointer.press(pixel, pushing, who)


def lift(player: Player, who: Hashable, pixel: Point, clicks: int = 1) -> None:
    gesture = player.pointer.gestures.get(who)
    player.pointer.move(pixel, who)
    player.pointer.lift(who)
    if isinstance(gesture, Pan):
        if not gesture.dragged and clicks == 2:
            player.act(Action.FIT)
        elif gesture.dragged and who == MOUSE and not player.rules.is_locked:
            player.hud.notify("notice.view_moved")
