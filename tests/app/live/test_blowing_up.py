import pytest

SPRINGS = """
[[pendulum]]
model = "spring"
angle = 40
damping = 0.01

[[pendulum]]
model = "spring"
angle = 40
damping = 0.01
method = "euler"
step = 0.1
"""


def test_the_camera_stays_with_the_sane_while_a_method_blows_up(teacher_in, scene_file):
    teacher = teacher_in(scene_file(SPRINGS))
    before = teacher.session.view.framing.camera.scale
    teacher.wait(6)
    teacher.look()
    sane, blown = teacher.simulation.pendulums
    assert blown.has_blown_up
    assert not sane.has_blown_up
    assert teacher.simulation.time == pytest.approx(6, abs=0.1)
    assert teacher.session.view.framing.camera.scale > 0.5 * before
