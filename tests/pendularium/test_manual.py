import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.special import ellipk

from tests.helpers import ROOT


def test_the_examples_run_and_the_sweep_plots_the_exact_periods(monkeypatch, capsys):
    plt.switch_backend("agg")
    drawn = []
    monkeypatch.setattr(plt, "show", lambda: drawn.append(plt.gca().lines[0].get_data()))
    page = (ROOT / "docs/python.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL):
        exec(example, {})
    plt.close()
    ((amplitudes, periods),) = drawn
    exact = 4 * ellipk(np.sin(np.radians(amplitudes) / 2) ** 2) / np.sqrt(9.81)
    assert periods == pytest.approx(exact, rel=1e-5)
    assert 'lenght: unknown key; did you mean "length"?' in capsys.readouterr().out
