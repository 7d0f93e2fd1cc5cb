"""How kernels are compiled.

Kernels allocate nothing, so reference counting is off. Multiplies and adds may fuse, but no other
fast-math licence is given: NaN must stay visible.
"""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import Cache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "_nrt": False}

# Numba's default cache goes stale when a callee in another file changes, so caching is on only
# when the program has chosen a folder that is keyed on all the sources.
_CACHE = bool(numba.config.CACHE_DIR)


def _forgiving(method: Callable[..., Any]) -> Callable[..., Any]:
    """A full disk, or a cache that a power cut has cut short, only costs a compile."""

    def attempt(cache: Any, *arguments: Any) -> Any:
        try:
            return method(cache, *arguments)
        except Exception:
            with contextlib.suppress(OSError):
                cache.flush()
            return None

    return attempt


Cache.load_overload = _forgiving(Cache.load_overload)
Cache.save_overload = _forgiving(Cache.save_overload)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL while it runs."""
    compiler = numba.njit(cache=_CACHE, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """Compile a helper that only kernels call."""
    compiler = numba.njit(
        forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS
    )
    return cast(Function, compiler(function))


_callbacks: dict[tuple[Callable[..., None], Any], Any] = {}


def address_of(function: Callable[..., None], signature: Any) -> int:
    """Compile `function` as a C callback, once, and give its address.

    The integrator reaches a model through such an address, so it is compiled once for all models.
    """
    key = (function, signature)
    if key not in _callbacks:
        _callbacks[key] = numba.cfunc(signature, cache=_CACHE, **_OPTIONS)(function)
    return int(_callbacks[key].address)
