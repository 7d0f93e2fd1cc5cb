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

from sim.native.cache_folder import cache_folder

_CHECKSUM_BYTES = 32


def cached(compiled: Any) -> Any:
    """Give one of our compiled functions a cache. Other users of Numba are not affected."""
    compiled._cache = KernelCache(compiled.__wrapped__)
    return compiled


class KernelCache(NullCache):  # type: ignore[misc]
    """For one function. Nothing on disk is touched until the function is first used."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if not (folder := cache_folder()):
            return None
        path = folder / self._file_name(signature, context.codegen())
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

    def _file_name(self, signature: Any, codegen: Any) -> str:
        key = (signature, codegen.magic_tuple(), numba.__version__, sys.version)
        return f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


def _checksum(path: Path, code: bytes) -> bytes:
    """The name counts too, so that one kernel's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
