"""A model's kept system follows all that it is made from."""

import gc
import weakref

import numpy as np

from sim.forcing.mount import STILL
from sim.integrate.systems import system_for_one
from sim.models.registry import MODELS


def test_it_is_renewed_with_the_tolerance_and_the_mount_and_goes_with_its_model():
    model = MODELS["chain"]()
    assert system_for_one(model, 1e-9, STILL, 0) is system_for_one(model, 1e-9, STILL, 5)
    assert system_for_one(model, 1e-12, STILL, 5).tolerance == 1e-12
    homing = STILL.gliding(np.ones((3, 2)), np.zeros(2), 0, 10)
    assert len(system_for_one(model, 1e-12, homing, 9).mount)
    assert not len(system_for_one(model, 1e-12, homing, 10).mount)
    held = weakref.ref(model)
    del model
    gc.collect()
    assert held() is None
