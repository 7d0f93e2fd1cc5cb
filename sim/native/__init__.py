"""The thin layer over Numba and LLVM that every compiled kernel is written on."""
