"""The Runge–Kutta method of crowds: order 7 in nine stages, with an error estimate of order 5.

It is from Calvo, Franco, Montijano and Rández, "Explicit Runge–Kutta methods for initial value
problems with oscillating solutions" (1996). At a crowd's accuracy it needs a fifth fewer
evaluations than DOP853.
"""

import numpy as np

from sim.arrays import Floats

# fmt: off
_ROWS = (
    (),
    (4/63,),
    (1/42, 1/14),
    (1/28, 0, 3/28),
    (12551/19652, 0, -48363/19652, 10976/4913),
    (-36616931/27869184, 0, 2370277/442368, -255519173/63700992, 226798819/445906944),
    (-10401401/7164612, 0, 47383/8748, -4914455/1318761, -1498465/7302393, 2785280/3739203),
    (181002080831/17500000000, 0, -14827049601/400000000, 23296401527134463/857600000000000,
     2937811552328081/949760000000000, -243874470411/69355468750, 2857867601589/3200000000000),
    (-228380759/19257212, 0, 4828803/113948, -331062132205/10932626912, -12727101935/3720174304,
     22627205314560/4940625496417, -268403949/461033608, 3600000000000/19176750553961),
    (95/2366, 0, 0, 3822231133/16579123200, 555164087/2298419200, 1279328256/9538891505,
     5963949/25894400, 50000000000/599799373173, 28487/712800),
    (1689248233/50104356120, 0, 0, 1/4, 28320758959727/152103780259200, 66180849792/341834007515,
     31163653341/152322513280, 36241511875000/394222326561063, 28487/712800),
)
# fmt: on

_TABLE = np.array([row + (0,) * (9 - len(row)) for row in _ROWS])
WEIGHTS = _TABLE[:-1]
"""A row for each stage, and one for the step itself."""


def _fifth_difference(stages: list[int]) -> Floats:
    """Weights for the slopes at six stages, whose sizes add up to 1."""
    times, row = WEIGHTS[stages].sum(axis=1), np.zeros(WEIGHTS.shape[1])
    row[stages] = 1 / (times[:, None] - times + np.eye(len(stages))).prod(axis=1)
    return row / float(np.abs(row).sum())


ERRORS = np.array([_TABLE[-1] - WEIGHTS[-1], 0.01 * _fifth_difference([0, 3, 4, 5, 6, 8])])
"""The published estimate leaves out the last stage, so it would miss a contact that begins late in
a step. The second row sees that, and stands guard where the first passes through zero."""
