"""How kernels are compiled.

Kernels allocate nothing, so reference counting is off. Multiplies and adds may fuse, but no other
fast-math licence is given: NaN must stay visible.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba.core.ccallback import CFunc
from numba.core.registry import cpu_target

from sim.native.cache import cached

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL while it runs."""
    compiler = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, cached(compiler(function)))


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
        callback = cached(CFunc(function, (signature.args, signature.return_type), {}, _OPTIONS))
        callback.compile()
        _callbacks[key] = callback
    return int(_callbacks[key].address)


def this_machine(optimise: bool) -> Any:
    """A new LLVM target for the processor that Numba compiles for."""
    triple, processor, features = cpu_target.target_context.codegen().magic_tuple()
    return llvm.Target.from_triple(triple).create_target_machine(
        processor, features, opt=int(optimise), codemodel="jitdefault", jit=True
    )
