"""The lab's instruments, one to a module."""
