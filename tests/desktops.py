"""Real desktops for real windows: a private X server or compositor, or Windows' own."""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest


def until(condition):
    """The first true value of `condition`. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + 200
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def need(*programs):
    if sys.platform != "linux":
        pytest.skip("X11 and Wayland exist only on Linux")
    if not (os.environ.get("CI") or all(map(shutil.which, programs))):
        pytest.skip(f"needs {' and '.join(programs)}")


@contextlib.contextmanager
def started(command, environment=None, **options):
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


OWN_TERMINAL = (
    {"creationflags": subprocess.CREATE_NO_WINDOW}
    if sys.platform == "win32"
    else {"start_new_session": True}
)
"""Options for a process that is to get `press_ctrl_c`, which would otherwise reach the tests."""

_CTRL_C_IN_CONSOLE = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """As from a keyboard, it reaches all that the process has started too."""
    if sys.platform == "win32":  # only a process attached to the console can do it
        subprocess.run([sys.executable, "-c", _CTRL_C_IN_CONSOLE, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


@contextlib.contextmanager
def x_server(size, pictures=None):
    """Its environment. Its screen is kept as a file in the folder `pictures`."""
    need("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    command += ["-screen", "0", f"{size}x24", *(["-fbdir", str(pictures)] if pictures else [])]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        number = server.stdout.readline().decode().strip()
        yield {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}


def first_screen(pictures):
    """Shaped (x, y, channel)."""
    dump = (pictures / "Xvfb_screen0").read_bytes()
    width, height = np.frombuffer(dump, ">u4", 6)[4:].tolist()
    pixels = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
    return pixels[..., 2::-1].swapaxes(0, 1)


@contextlib.contextmanager
def wayland(x_environment, *sizes, scale=1):
    """The environment of a compositor that shows its screens on an X server."""
    need("weston")
    with tempfile.TemporaryDirectory() as folder:  # short, as a socket's path has to be
        settings = Path(folder, "weston.ini")
        settings.write_text(
            "[shell]\nstartup-animation=none\n"
            + "".join(
                f"[output]\nname=X{number}\nmode={size}\nscale={scale}\n"
                for number, size in enumerate(sizes, 1)
            )
        )
        environment = {**x_environment, "XDG_RUNTIME_DIR": folder}
        environment.pop("WAYLAND_DISPLAY", None)
        command = ["weston", "--backend=x11-backend.so", "--use-pixman", "--socket=wl"]
        command += [f"--output-count={len(sizes)}"]
        command += [f"--config={settings}", f"--log={folder}/log"]
        with started(command, environment):
            until(Path(folder, "wl").exists)
            del environment["DISPLAY"], environment["SDL_VIDEODRIVER"]
            yield {**environment, "WAYLAND_DISPLAY": "wl"}


@contextlib.contextmanager
def x_server_on(wayland_environment):
    """Unlike Xvfb, this one has the compositor's screens side by side."""
    need("Xwayland")
    command = ["Xwayland", "-rootless", "-shm", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with started(command, wayland_environment, stdout=subprocess.PIPE) as server:
        number = server.stdout.readline().decode().strip()
        yield {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}


@contextlib.contextmanager
def window_manager(x_environment):
    need("openbox")
    with (
        tempfile.TemporaryDirectory() as folder,
        started(["openbox", "--startup", f"touch {folder}/ready"], x_environment),
    ):
        until(Path(folder, "ready").exists)
        yield


class X11:
    """A user's hands. Keys have xdotool's names, and places are in the window."""

    def __init__(self, environment):
        self.environment, self.size = environment, "1200x900"

    def _do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60)

    def focus(self):
        """Gives the process that owns the window."""
        self._window = self._do("search", "--sync", "--onlyvisible", "--class", "pendularium")
        self._window = self._window.split()[0]
        self._do("windowfocus", "--sync", self._window)
        return int(self._do("getwindowpid", self._window))

    def hold(self, *keys):
        self._do("keydown", *keys)

    def tap(self, *keys):
        self._do("key", "+".join(keys))

    def move(self, *places, pause=0.0, button=None):
        """Then the button goes "down" or "up"."""
        words = []
        for x, y in places:
            words += ["mousemove", "--window", self._window, "--", x, y, "sleep", pause]
        self._do(*words, *([f"mouse{button}", 1] if button else []))


class Windows:
    """The same hands, on the one desktop that all tests have to share."""

    def __init__(self):
        self.environment = {**os.environ, "SDL_VIDEODRIVER": "windows"}
        self._user, self._kernel, self._held = ctypes.windll.user32, ctypes.windll.kernel32, []
        self._user.SetProcessDPIAware()
        self.size = "{}x{}".format(*map(self._user.GetSystemMetrics, (0, 1)))

    def __enter__(self):
        self._turn = self._kernel.CreateMutexW(None, False, "pendularium-tests-desktop")
        self._kernel.WaitForSingleObject(self._turn, -1)
        return self

    def __exit__(self, *_):
        self._let_go()
        self._kernel.ReleaseMutex(self._turn)
        self._kernel.CloseHandle(self._turn)

    def focus(self):
        self._window, owner = (
            until(lambda: self._user.FindWindowW("pygame", None)),
            ctypes.c_ulong(),
        )
        self._user.SetForegroundWindow(self._window)
        until(lambda: self._user.GetForegroundWindow() == self._window)
        self._user.GetWindowThreadProcessId(self._window, ctypes.byref(owner))
        return owner.value

    def hold(self, *keys):
        named = {"shift": 0xA0, "ctrl": 0xA2, "Escape": 0x1B, "F11": 0x7A}
        for code in (named.get(key) or ord(key.upper()) for key in keys):
            self._held.append((code, self._user.MapVirtualKeyW(code, 0)))
            self._user.keybd_event(*self._held[-1], 0, 0)

    def _let_go(self):
        while self._held:
            self._user.keybd_event(*self._held.pop(), 2, 0)

    def tap(self, *keys):
        self.hold(*keys)
        self._let_go()

    def move(self, *places, pause=0.0, button=None):
        for place in places:
            point = (ctypes.c_long * 2)(*place)
            self._user.ClientToScreen(self._window, point)
            self._user.SetCursorPos(*point)
            time.sleep(pause)
        if button:
            self._user.mouse_event({"down": 2, "up": 4}[button], 0, 0, 0, 0)
