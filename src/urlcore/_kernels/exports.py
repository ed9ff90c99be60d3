"""The interpreted core: the names that `urlcore._native` offers, from the same kernels."""

from urlcore._kernels.spans import SIMD

__all__ = ["SIMD"]
