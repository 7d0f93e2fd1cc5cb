"""Uses a bundle as a technician would. `.ci/bundle` runs this in namespaces of its own.

On Linux, the bundle runs in a root folder that holds only the C, C++ and X11 libraries and a font.
Under Wine, it runs in a new prefix, and the Windows Python that built it is hidden.
"""

import contextlib
import json
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

WINDOWS, HOME = sys.argv[1] == "windows", Path(sys.argv[2])
BUILT, SCRATCH = HOME / "source/dist/Pendularium", HOME / "trial"
ROOT, USER, PREFIX = SCRATCH / "root", SCRATCH / "user", SCRATCH / "user/wine"
STICK = USER / "Clé d'été"
EXHIBIT, LOG = STICK / "exhibit", USER / "記録 log.txt"
FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
SYSTEM_LIBRARIES = r"lib(c|m|mvec|dl|rt|util|pthread|z|gcc_s|stdc\+\+|X(11|ext|cursor|i|randr|ss))"
ENVIRONMENT = {"HOME": str(USER), "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
if WINDOWS:
    ENVIRONMENT |= {
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
    }
BEGAN = time.monotonic()


def step(words):
    print(f"{time.monotonic() - BEGAN:4.0f} s  {words}", flush=True)


def tool(*command, check=True):
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    assert not (check and result.returncode), result
    return result.stdout


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited too long; the log says:\n{logged()}"
        time.sleep(0.1)
    return found


def logged():
    return LOG.read_text() if LOG.exists() else ""


# The computer


def start_display():
    Path("/tmp/.X11-unix").mkdir(exist_ok=True)
    tool("mount", "-t", "tmpfs", "none", "/tmp/.X11-unix")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1024x640x24"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    ENVIRONMENT["DISPLAY"] = f":{int(server.stdout.readline())}"


def make_root():
    known = tool("ldconfig", "-p")
    libraries = [m[0] for m in re.findall(rf"=> (\S*/{SYSTEM_LIBRARIES}\.so\.\d+)\n", known)]
    for path in {*libraries, *re.findall(r"\s(/\S+) \(0x", tool("ldd", *libraries)), str(FONT)}:
        (ROOT / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, ROOT / path[1:])
    shutil.copytree("/usr/share/X11/locale", ROOT / "usr/share/X11/locale")
    for path in ("/dev", "/proc", "/tmp/.X11-unix", str(USER)):
        (ROOT / path[1:]).mkdir(parents=True, exist_ok=True)
        tool("mount", "--rbind", path, ROOT / path[1:])


def make_windows():
    PREFIX.mkdir()
    for command in (
        ["wineserver", "-p"],
        ["wine", "wineboot", "-i"],
        ["wine", "winecfg", "-v", "win10"],
    ):
        subprocess.run(command, env=ENVIRONMENT, stderr=subprocess.DEVNULL, check=True)
    pythons = Path(os.environ["WINDOWS_HOME"])
    tool(Path(__file__).with_name("wine-libraries"), max(pythons.glob("python-*")))
    tool("mount", "-t", "tmpfs", "none", pythons)
    shutil.copy(FONT, PREFIX / "drive_c/windows/Fonts")


def places_of(bundle):
    return [bundle] if WINDOWS else [bundle, ROOT / bundle.relative_to("/")]


def put_on_stick(name):
    """A read-only copy, which a FAT disk could hold."""
    paths = [path.relative_to(BUILT) for path in BUILT.rglob("*")]
    assert not [path for path in paths if (BUILT / path).is_symlink()]
    assert not [path for path in paths if re.search(r'[<>:"\\|?*]|[. ]$', path.name)]
    assert len({str(path).casefold() for path in paths}) == len(paths)
    shutil.copytree(BUILT, STICK / name, copy_function=shutil.copy)
    for place in places_of(STICK / name):
        tool("mount", "--bind", "-o", "ro", place, place)
    return STICK / name


def remove(bundle):
    for place in places_of(bundle):
        tool("umount", "--lazy", place)
    shutil.rmtree(bundle)


# The program


def start(program, *arguments, **options):
    if WINDOWS:
        named = [f"Z:{a}".replace("/", "\\") if isinstance(a, Path) else a for a in arguments]
        command = ["wine", f"{program}.exe", *named]
    else:
        command = ["chroot", ROOT, program, *arguments]
    return subprocess.Popen(command, env=ENVIRONMENT, cwd=USER, stdin=subprocess.DEVNULL, **options)


def click(program, *arguments):
    """With nowhere to print."""
    return start(program, *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def run(bundle, *arguments):
    step(" ".join(a.name if isinstance(a, Path) else a for a in arguments))
    process = start(bundle / "pendularium", *arguments, stdout=-1, stderr=-1)
    printed, errors = (text.decode(errors="replace") for text in process.communicate(timeout=600))
    assert process.returncode == 0, errors
    assert "Traceback" not in errors, errors
    return printed


def processes(word):
    """The seconds of processor time that each has had, by process number."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if word.encode() in (folder / "cmdline").read_bytes():
                ticks = int((folder / "stat").read_text().rpartition(")")[2].split()[11])
                found[int(folder.name)] = ticks / os.sysconf("SC_CLK_TCK")
    return found


def window():
    """The one in the middle of the screen."""
    found = re.search(
        r"window:(\d+)", tool("xdotool", "mousemove", "512", "320", "getmouselocation")
    )
    is_named = tool("xdotool", "getwindowname", found[1], check=False).strip()
    return found[1] if is_named else None


def owner():
    return int(tool("xdotool", "getwindowpid", window() or "0", check=False) or 0)


def is_moving():
    pictures = set()
    for _ in range(3):
        pictures.add(subprocess.check_output(["xwd", "-root", "-silent"], env=ENVIRONMENT))
        time.sleep(0.2)
    return len(pictures) > 1


def photograph(name):
    tool("xwd", "-root", "-silent", "-out", SCRATCH / f"{name}.xwd")


def leave_by_the_staff_keys():
    def has_left():
        tool("xdotool", "windowfocus", window() or "0", "keydown", "ctrl+shift+q", check=False)
        time.sleep(2)
        tool("xdotool", "keyup", "ctrl+shift+q")
        return not processes("Exhibit")

    wait_for(has_left)


def press_enter_in_a_box(name):
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Pendularium$"]
    box = wait_for(lambda: tool(*search, check=False).split())[-1]
    time.sleep(1)
    photograph(name)
    tool("xdotool", "windowfocus", box, "sleep", "0.5", "key", "Return")
    wait_for(lambda: box not in tool(*search, check=False).split())


def stamps(paths):
    return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}


def kernels():
    return stamps(USER.rglob("*.nbc"))


# The trials


def try_the_kiosk(bundle):
    step("The exhibit's first start, which compiles")
    kiosk, compiling = click(bundle / "Exhibit", EXHIBIT, "--log", LOG), {}

    def is_ready():
        assert kiosk.poll() is None, logged()
        compiling.update(processes("kernel_sets"))
        return "window ready" in logged()

    wait_for(is_ready, 1800)
    assert sum(compiling.values()) > 10, "the children did not do the compiling"
    wait_for(is_moving)
    step("Its window is killed")
    os.kill(killed := wait_for(owner), signal.SIGKILL)
    wait_for(lambda: owner() not in (0, killed) and is_moving())
    wait_for(lambda: logged().count("window ready") > 1)
    time.sleep(1)
    photograph("restarted")
    step("It is back, and the staff keys end it")
    leave_by_the_staff_keys()
    assert kiosk.wait() == 0
    assert "Traceback" not in logged(), logged()


def try_a_double_click(bundle):
    step("A double click on Play")
    play = click(bundle / "Play")
    wait_for(lambda: window() and is_moving())
    time.sleep(5)
    photograph("play")
    assert play.poll() is None
    for number in processes("Play"):
        os.kill(number, signal.SIGKILL)
    wait_for(lambda: not window())
    step("A broken exhibit is dropped on Exhibit")
    (USER / "broken.toml").write_text("idle_seconds = -1")
    kiosk = click(bundle / "Exhibit", USER / "broken.toml")
    assert "idle_seconds" in wait_for(lambda: next(USER.rglob("last-error.txt"), None)).read_text()
    press_enter_in_a_box("error")
    assert kiosk.wait(60) == 2


def try_the_commands(bundle):
    assert "\ndouble " in "\n" + run(bundle, "list", "--lang", "ja")
    run(bundle, "check", EXHIBIT)
    stats = run(bundle, "double", "--lang", "ja", "--quit-after", "1", "--stats")
    assert json.loads(stats)["frames"] > 0
    run(bundle, "record", "double", "--seconds=1", "--size=320x180", "-o", USER / "été.mp4")
    assert b"moov" in (USER / "été.mp4").read_bytes()
    run(bundle, "simulate", "simple", "--seconds=10", "-o", USER / "swing.csv")
    assert len((USER / "swing.csv").read_text().splitlines()) == 1002
    rows = (f"{n / 50},{0.1 * math.cos(n / 16):.4f}" for n in range(400))
    (USER / "angles.csv").write_text("\n".join(["time (s),angle (rad)", *rows]))
    assert run(bundle, "fit", USER / "angles.csv", "--model", "simple")
    run(bundle, "map", "double", "--size=16x16", "--seconds=1", "-o", USER / "map.png")
    assert run(bundle, "sweep", "simple", "--vary=length=1:2:2", "--measure=period", "--seconds=9")
    run(bundle, "usage", "--log", LOG, "-o", USER / "usage.png")
    (USER / "own").mkdir()
    (USER / "own/exhibit.toml").write_text('name = "Museum"')
    assert "to fill in" in run(bundle, "translate", USER / "own", "--lang", "pl")


def try_an_update(bundle):
    """With the exhibit set to start at login, and then a login."""
    printed = run(bundle, "autostart", EXHIBIT, "--log", LOG)
    (entry,) = [
        *USER.rglob("Startup/*.lnk"),
        *USER.rglob("StartUp/*.lnk"),
        *USER.rglob("autostart/*"),
    ]
    assert entry.name in printed
    step("The folder is replaced")
    ours = [LOG, entry, *EXHIBIT.iterdir()]
    before, compiled, starts = stamps(ours), kernels(), logged().count("window ready")
    remove(bundle)
    put_on_stick(bundle.name)
    assert stamps(ours) == before
    step("A login starts the exhibit")
    login = ["wine", "wineboot"] if WINDOWS else ["gio", "launch", entry]
    subprocess.Popen(login, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_for(lambda: logged().count("window ready") > starts and is_moving())
    step("It plays")
    leave_by_the_staff_keys()
    assert compiled
    assert kernels() == compiled, "the second start compiled something"
    step(f"It compiled nothing, and used the {len(compiled)} kernels of the first start")
    step("A double click on Start at login finds the exhibit beside the bundle")
    asking = click(bundle / "Start at login")
    press_enter_in_a_box("question")
    wait_for(lambda: stamps([entry])[entry] != before[entry])
    press_enter_in_a_box("answer")
    assert asking.wait(60) == 0
    named = str(EXHIBIT).replace("/", "\\").encode("utf-16-le") if WINDOWS else bytes(EXHIBIT)
    assert named in entry.read_bytes()
    run(bundle, "autostart", "--remove")
    assert not entry.exists()


def main():
    assert os.getpid() == 1, "run .ci/bundle, which keeps this apart from other processes"
    shutil.rmtree(SCRATCH, ignore_errors=True)
    EXHIBIT.mkdir(parents=True)
    (EXHIBIT / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">'
        '<circle cx="1" cy="1" r="1" fill="orange"/></svg>'
    )
    (EXHIBIT / "exhibit.toml").write_text(
        'name = "Musée"\nlogo = "logo.svg"\nscenes = ["double"]\nstaff_seconds = 0.5\n'
    )
    start_display()
    make_windows() if WINDOWS else make_root()
    bundle = put_on_stick("振り子 bundle")
    for name in ("Play", "Exhibit", "Start at login", "pendularium") * WINDOWS:
        subsystem = "Windows CUI" if name == "pendularium" else "Windows GUI"
        assert subsystem in tool("objdump", "-p", bundle / f"{name}.exe")
    try_the_kiosk(bundle)
    remove(bundle)
    bundle = put_on_stick("Pendularium à moi")  # Wine's shortcuts lose Japanese in a target
    try_an_update(bundle)
    try_a_double_click(bundle)
    try_the_commands(bundle)
    step("The bundle works.")


main()
