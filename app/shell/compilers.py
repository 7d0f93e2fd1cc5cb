"""Child processes that compile sets of kernels into the cache. This module imports no kernel."""

import os

from app.system.launch import module_command
from app.system.process import ChildProcess
from sim.native.cache_folder import cache_folder

BACKGROUND = "background"
"""The group whose child has the lowest priority."""
DRAWING = "drawing"
"""The set that every scene needs, and its group."""


class Compilers:
    """At most one child for each group."""

    def __init__(self) -> None:
        self._children: dict[str, tuple[ChildProcess, list[str]]] = {}
        self._finished: set[str] = set()
        if (folder := cache_folder()) and not any(folder.iterdir()):
            self.assign(DRAWING, [DRAWING])  # a head start, while this process is still importing

    def assign(self, group: str, names: list[str]) -> None:
        """Leave the group with a child that compiles the sets `names`, or with none."""
        if group in self._children:
            if names and set(names) <= set(self._children[group][1]):
                return
            self._children.pop(group)[0].end()  # the cache only ever holds whole files
        if names:
            command = module_command(f"{__package__}.kernel_sets", [str(os.getpid()), *names])
            try:
                child = ChildProcess(command, os.environ, is_idle=group == BACKGROUND)
                self._children[group] = child, names
            except OSError:
                self._finished.update(names)

    def finished(self) -> set[str]:
        """The sets that have been compiled, and those at which a child has failed."""
        for group, (child, names) in list(self._children.items()):
            while not child.lines.empty():
                if (line := child.lines.get()) is None:
                    del self._children[group]
                    if group != BACKGROUND:  # whose sets get another try when they are wanted
                        self._finished.update(names)
                elif line.strip() in names:
                    self._finished.add(line.strip())
        return self._finished

    def close(self) -> None:
        for group in list(self._children):
            self.assign(group, [])
