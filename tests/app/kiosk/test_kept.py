import numpy as np

from tests.helpers import pixels_of


def test_an_exhibit_that_keeps_its_picture_shows_what_a_fresh_one_would(public_at):
    public = public_at('scenes = ["double", "simple"]\nidle_seconds = 12', size=(420, 260))
    kiosk, window = public.kiosk, public.surface
    for control in ("", "about", "about", "more", "more", "next", *[""] * 3):
        public.tap(control) if control else public.wait(1.6, step=0.1)
        for _ in range(4):
            public.wait(0.2, step=0.05)
            kiosk.draw(window, is_kept=True)
        kept = pixels_of(window).copy()
        kiosk.draw(window)
        assert np.array_equal(kept, pixels_of(window)), control
    assert kiosk.countdown or kiosk.resets
