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
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

_CHECKSUM_BYTES = 32


def cached(compiled: Any) -> Any:
    """Give one of Numba's functions a cache, if the program has chosen a folder."""
    if numba.config.CACHE_DIR:
        compiled._cache = KernelCache(compiled.__wrapped__, Path(numba.config.CACHE_DIR))
    return compiled


class KernelCache(NullCache):  # type: ignore[misc]
    """For one function. The folder must be named after all the sources that it may call."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._name, self._folder = f"{function.__module__}.{function.__qualname__}", folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        try:
            data = path.read_bytes()
        except OSError:
            return None
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if checksum != _checksum(path, code):
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, "it holds this process's own addresses"
        path, code = self._path(signature, result.codegen), serialize.dumps(result._reduce())
        draft = path.with_suffix(f".{secrets.token_hex(4)}.part")
        shutil.rmtree(path, ignore_errors=True)  # a folder in its place could not be replaced
        with contextlib.suppress(OSError):
            try:
                draft.write_bytes(_checksum(path, code) + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = (signature, codegen.magic_tuple(), numba.__version__, sys.version)
        return (
            self._folder / f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"
        )


def _checksum(path: Path, code: bytes) -> bytes:
    """The name counts too, so that one kernel's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
