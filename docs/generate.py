"""Rewrites the manual's generated tables and pictures: python -m docs.generate [--pictures]"""

import json
import os
import re
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from app.kernel_cache import use_kernel_cache

DOCS = Path(__file__).parent


def _table(names: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = [names, ["---"] * len(names), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def tables() -> dict[str, str]:
    from app import bindings
    from assets.catalogue import Catalogue
    from scenes import library, schema
    from sim import keys
    from sim.parameter import Parameter
    from sim.registry import MODELS

    def described(parameters: Iterable[Parameter]) -> str:
        def default(parameter: Parameter) -> str:
            value = parameter.default
            return json.dumps(value).replace(".0,", ",").replace(".0]", "]")

        rows = ((f"`{p.key}`", p.meaning, p.allowed, default(p)) for p in parameters)
        return _table(("Key", "Meaning", "Allowed", "Default"), rows)

    words = Catalogue()
    caps = (
        (" or ".join(f"`{cap}`" for cap in caps), does) for caps, does in bindings.key_rows(words)
    )
    return {
        "keys": _table(("Key", "Action"), caps),
        "bundled": _table(
            ("Name", "Caption"), ((f"`{s.name}`", s.caption["en"]) for s in library.bundled())
        ),
        "scene": described([keys.GRAVITY, schema.ORDER]),
        "common": described([*keys.COMMON, schema.TRAIL]),
        "models": "\n\n".join(
            f'### `model = "{name}"`\n\n{model.summary}\n\n{described(model.parameters)}'
            for name, model in MODELS.items()
        ),
    }


def refreshed(page: str, current: dict[str, str]) -> str:
    return re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{current[match[2]]}\n{match[3]}",
        page,
        flags=re.DOTALL,
    )


def save_picture(scene: str, seconds: float) -> None:
    """The window's own picture of a scene after `seconds`."""
    import pygame

    from app.player import Player
    from app.playlist import Playlist
    from assets.catalogue import Catalogue
    from render.canvas import new_surface
    from render.theme import Theme

    surface = new_surface((1280, 720))
    player = Player(
        Playlist.from_names([scene]), Theme.load("dark"), Catalogue(), False, surface.size
    )
    player.playback.clock = lambda: 0.0
    player.pointer.has_grabbed = True
    for _ in range(round(60 * seconds)):
        player.update(1 / 60, surface.size)
    if player.current.map:
        player.current.map.job.wait(600)
    while (job := player.current.lab.cards["plot"].job) and job.progress < 1:
        time.sleep(0.1)
    player.draw(surface)
    pygame.image.save(surface, DOCS / "images" / f"{scene}.png")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    use_kernel_cache()
    import pygame

    pygame.display.init()
    current = tables()
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8"), current), "utf-8", newline="\n")
    if "--pictures" in sys.argv:
        for scene, seconds in (
            ("double", 14.6),
            ("butterfly", 7.7),
            ("chaos-map", 8.0),
            ("order-to-chaos", 12),
        ):
            save_picture(scene, seconds)
