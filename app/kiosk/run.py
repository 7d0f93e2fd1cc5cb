"""Where each of the supervisor's children begins."""

import argparse

from app.kiosk.supervision.messages import COVER, Link


def run_window(options: argparse.Namespace) -> None:
    """The cover stays small, as it never imports the physics."""
    link = Link()
    if link.role == COVER:
        from app.kiosk.processes.cover import cover

        cover(link, options.size)
    else:
        from app.kiosk.processes.window import stand_by_and_play

        stand_by_and_play(link, options)
