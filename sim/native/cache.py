"""Compiled kernels on disk, in place of Numba's own cache.

Numba runs whatever its files hold, so a damaged one crashes every start, and two processes that
compile at once can cross its index. Here each kernel is one file that begins with a checksum. A
file that is missing, damaged or unwritable only costs a compile.
"""

import contextlib
import hashlib
import pickle
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from sim.native.cache_folder import cache_folder

_CHECKSUM_BYTES = 32
_may_compile = True


class NotCachedError(Exception):
    """A kernel was called within `only_from_cache`, and would have had to be compiled."""


@contextlib.contextmanager
def only_from_cache() -> Iterator[None]:
    """This holds for every thread, since a kernel may be shared among several."""
    global _may_compile
    _may_compile = False
    try:
        yield
    finally:
        _may_compile = True


def cached(compiled: Any) -> Any:
    """Give one of our compiled functions a cache. Other users of Numba are not affected."""
    compiled._cache = KernelCache(compiled.__wrapped__)
    return compiled


class KernelCache(NullCache):  # type: ignore[misc]
    """For one function. Nothing on disk is touched until the function is first used."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if code := self._read(self._file_name(signature, context.codegen())):
            context.refresh()
            return CompileResult._rebuild(context, *pickle.loads(code))
        if not _may_compile:
            raise NotCachedError(self._name)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, "it holds this process's own addresses"
        if not (folder := cache_folder()):
            return
        path = folder / self._file_name(signature, result.codegen)
        code = serialize.dumps(result._reduce())
        draft = path.with_suffix(f".{secrets.token_hex(4)}.part")
        shutil.rmtree(path, ignore_errors=True)  # a folder in its place could not be replaced
        with contextlib.suppress(OSError):
            try:
                draft.write_bytes(_checksum(path, code) + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _read(self, name: str) -> bytes | None:
        if folder := cache_folder():
            with contextlib.suppress(OSError):
                data = (folder / name).read_bytes()
                checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
                if checksum == _checksum(folder / name, code):
                    return code
        return None

    def _file_name(self, signature: Any, codegen: Any) -> str:
        key = (signature, codegen.magic_tuple(), numba.__version__, sys.version)
        return f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


def _checksum(path: Path, code: bytes) -> bytes:
    """The name counts too, so that one kernel's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
