import pygame
import pytest

from app.input.steering.pads import Pads


@pytest.mark.parametrize(
    ("mapping", "values", "expected"),
    [
        ({"lefty": "a1~"}, [0.5], [("lefty", -0.5)]),
        ({"lefttrigger": "a1"}, [-1, 0.3, 0, 0.3, -0.8], [("lefttrigger", 1), ("lefttrigger", 0)]),
        ({"dpup": "-a1", "dpdown": "+a1"}, [-1, 1], [("dpup", 1), ("dpup", 0), ("dpdown", 1)]),
        ({"+leftx": "+a1", "-leftx": "-a1"}, [-1, 1, 0], [("leftx", x) for x in (-1, 1, 0)]),
        ({"leftx": "a10", "platform": "Linux", "a": ""}, [1], []),
    ],
)
def test_every_form_of_mapping_is_followed(mapping, values, expected):
    pads = Pads()
    pads._mappings[3] = mapping
    events = [pygame.Event(pygame.JOYAXISMOTION, instance_id=3, axis=1, value=v) for v in values]
    assert [change[1:] for event in events for change in pads.changes(event)] == expected


def test_a_pad_that_is_gone_before_it_is_opened_is_ignored():
    assert Pads().changes(pygame.Event(pygame.JOYDEVICEADDED, device_index=7)) == []
