"""The property tests' checks, on many more random scenes than the tests have time for.

python -m benchmarks.campaign [--first SEED] [--count N] [--only energy|frames]
"""

import argparse
import faulthandler
import os
import sys
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}

from app.shell.kernel_sets import compile_all
from scenes.format.schema import build_scene
from sim.core.parameter import FaultsError
from tests import scene_checks
from tests.random_scenes import scene_document

CHECKS = {"energy": scene_checks.check_energy, "frames": scene_checks.check_frames}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--only", choices=CHECKS, action="append")
    options, outcomes = parser.parse_args(), Counter()
    compile_all()
    warnings.simplefilter("error", RuntimeWarning)
    for seed in range(options.first, options.first + options.count):
        try:
            scene = build_scene(Path("random.toml"), scene_document(seed))
        except FaultsError:
            outcomes["refused"] += 1
            continue
        for name in options.only or CHECKS:
            faulthandler.dump_traceback_later(60)
            began = time.thread_time()
            try:
                CHECKS[name](scene)
                outcomes[f"{name} passed"] += 1
            except Exception as error:
                outcomes[f"{name} failed"] += 1
                where = traceback.extract_tb(error.__traceback__)[-1]
                print(f"seed {seed}, {name}: {error!r} at {where.filename}:{where.lineno}")
            if (seconds := time.thread_time() - began) > 2:
                print(f"seed {seed}, {name}: took {seconds:.1f} s")
            sys.stdout.flush()
    print(dict(outcomes))
    return any(outcome.endswith("failed") for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main())
