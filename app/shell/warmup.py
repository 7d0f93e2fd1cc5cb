"""Gets kernels ready without ever holding up the window's thread.

Child processes compile sets of kernels into the cache, and a thread loads each set when it is first
wanted. If the children cannot help, as when there is nowhere to write, that thread compiles it.
"""

import contextlib
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from app.shell.compilers import BACKGROUND, Compilers
from app.shell.kernel_sets import SETS
from app.system.threads import short_turns
from sim.native.cache import NotCachedError, only_from_cache
from sim.native.cache_folder import cache_folder

_GROUPS = {each.group for each in SETS.values()}
_PATIENCE = 0.25
"""Seconds. Loading from the cache takes less, and is not worth a waiting screen."""


class Warmup:
    def __init__(self, compilers: Compilers) -> None:
        """Begins by loading every set that the cache holds."""
        self._compilers = compilers
        self._loaded: set[str] = set()
        self._loadable = set() if cache_folder() else set(SETS)
        """The sets for which a child has nothing more to do."""
        self._asked_for: set[str] = set()
        """To be loaded whenever they are compiled, though nobody waits."""
        self._has_tried_background = False
        self._loader = ThreadPoolExecutor(1, thread_name_prefix="loader")
        self._survey = self._loading = self._loader.submit(self._load, SETS, may_compile=False)

    def has(self, wanted: Collection[str]) -> bool:
        """As `work_on`, with a moment's wait for sets that only have to be loaded."""
        if not self.work_on(wanted) and self._loadable.issuperset(wanted):
            wait([self._loading], _PATIENCE)
        return self._loaded.issuperset(wanted)

    def has_yet(self, names: Collection[str]) -> bool:
        """For what can do without them for now."""
        self._asked_for.update(names)
        return self._loaded.issuperset(names)

    def work_on(self, wanted: Collection[str]) -> bool:
        """Call every frame with the sets that the user is waiting for. True once they are ready.

        While none is wanted, the rest are compiled on whatever time the cores have to spare.
        """
        if not self._survey.done():
            return False
        if self._loading.done():
            self._loading.result()
            self._loadable |= self._compilers.finished()
            missing = [name for name in SETS if name not in self._loadable]
            for group in _GROUPS:
                names = [name for name in missing if name in wanted and SETS[name].group == group]
                self._compilers.assign(group, names)
            if missing and not wanted and not self._has_tried_background:
                self._has_tried_background = True
                self._compilers.assign(BACKGROUND, missing)
            if due := self._loadable.intersection(wanted or self._asked_for) - self._loaded:
                self._loading = self._loader.submit(self._load, due, may_compile=True)
        return self._loaded.issuperset(wanted)

    def progress(self, wanted: Collection[str]) -> float:
        """The fraction of the sets that are ready."""
        return len(self._loaded.intersection(wanted)) / max(len(wanted), 1)

    def close(self) -> None:
        self._loader.shutdown(wait=False)
        self._compilers.close()

    def _load(self, names: Iterable[str], may_compile: bool) -> None:
        with short_turns(), contextlib.nullcontext() if may_compile else only_from_cache():
            for name in names:
                with contextlib.suppress(NotCachedError):
                    SETS[name].run()
                    self._loadable.add(name)
                    self._loaded.add(name)
