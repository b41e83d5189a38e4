"""On PYTHONPATH, this makes NumPy differ as it does between processors, on any machine.

Results move by one unit in the last place, and a sort that need not be stable reverses its ties.
"""

import os

import numpy as np

_argsort, _lstsq = np.argsort, np.linalg.lstsq


def _nudged(result):
    if np.asarray(result).dtype != np.float64:
        return result
    bits = np.asarray(result).view(np.int64)
    with np.errstate(all="ignore"):
        return np.where(np.isfinite(result) & (bits % 3 == 1), result * (1 + 2**-52), result)[()]


def _nudging(function):
    return lambda *args: _nudged(function(*args))


def _other_argsort(values, kind=None):
    if kind == "stable":
        return _argsort(values, kind=kind)
    return len(values) - 1 - _argsort(values[::-1], kind="stable")


def _other_lstsq(*args, **options):
    solution, *rest = _lstsq(*args, **options)
    return (_nudged(solution), *rest)


np.argsort = _other_argsort
np.linalg.solve = _nudging(np.linalg.solve)
np.linalg.lstsq = _other_lstsq

# NumPy has its own version of these for AVX-512, unless told not to use it.
if "AVX512F" not in os.environ.get("NPY_DISABLE_CPU_FEATURES", ""):
    import scipy.optimize  # noqa: F401 - on import, it needs the real ones

    for _name in ("exp", "log", "arctanh", "sinh", "tan"):
        setattr(np, _name, _nudging(getattr(np, _name)))
