"""How soon the kiosk's window is back after a kill, a crash and a hang. For X11.

    xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.recovery

"Back" is a new window on screen whose first scene has begun. The peer is an ordinary start of the
program, for one frame.
"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

PROGRAM = [sys.executable, str(Path(__file__).parent.parent / "main.py")]


def playing_window(kiosk: psutil.Process, other_than: int = 0) -> psutil.Process:
    while kiosk.is_running() and kiosk.status() != psutil.STATUS_ZOMBIE:
        search = ["xdotool", "search", "--onlyvisible", "--class", "pendularium"]
        asked = subprocess.run(
            [*search, "getwindowpid", "%1", "getwindowname", "%1"],
            capture_output=True,
            text=True,
            timeout=20,
        )
        pid, _, title = asked.stdout.partition("\n")
        if " - " in title and int(pid) != other_than:
            return psutil.Process(int(pid))
        time.sleep(0.05)
    raise SystemExit("the kiosk ended")


def main() -> None:
    for _ in range(2):
        began = time.monotonic()
        subprocess.run([*PROGRAM, "--quit-after", "0"], check=True)
    print(f"| An ordinary start | {time.monotonic() - began:.1f} s |")
    faults = {"Killed": signal.SIGKILL, "Crashed": signal.SIGSEGV, "Hung": signal.SIGSTOP}
    for name, number in faults.items():
        with tempfile.TemporaryDirectory() as folder:
            kiosk = psutil.Popen([*PROGRAM, "kiosk", "--log", f"{folder}/log"])
            try:
                window = playing_window(kiosk)
                time.sleep(2)
                began = time.monotonic()
                window.send_signal(number)
                window = playing_window(kiosk, window.pid)
                print(f"| {name} | {time.monotonic() - began:.1f} s |", flush=True)
            finally:
                kiosk.terminate()
            assert kiosk.wait(10) == 0
            assert not window.is_running()


if __name__ == "__main__":
    main()
