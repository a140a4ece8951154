"""Formats numbers and lists for readers, in the same way in every locale."""

import math
from collections.abc import Iterable

NONE = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"
NOISY = "\N{DAGGER}"
_WIDEST = 100  # the largest ratio between the ends of an interval that is still printed
_STORED_DIGITS = 6


def stored(value: float) -> str:
    """Formats a number for CSV. Whole numbers have no fraction, and counts of cycles no exponent."""
    is_large = abs(value) >= 10 ** (_STORED_DIGITS - 1)
    return f"{value:.0f}" if is_large else f"{value + 0:.{_STORED_DIGITS}g}"


def _as_stored(value: float) -> float:
    """The terminal reads the CSV files, so the paper must round the same digits to agree with it."""
    return float(stored(value))


def count(value: float) -> str:
    """Formats a cost as a whole number, or with three digits if it is small."""
    if not math.isfinite(value):
        return NONE
    value = _as_stored(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def whole(value: float | None) -> str:
    return f"{value:,.0f}" if value is not None and value >= 0 else NONE


def compact(value: float) -> str:
    """Formats an axis label with at most three digits: 0.5, 200, 20k, 1.5M."""
    value = float(f"{value:.3g}")
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:g}"


def decimals(ratio: float) -> int:
    """Gives three significant digits, and four just above 1, where one percent matters."""
    return 3 if 0.995 <= ratio < 1.1 else max(0, 2 - math.floor(math.log10(ratio)))


def ratio(value: float) -> str:
    value = _as_stored(value)
    return f"{value:.{decimals(value)}f}" if 0 < value < math.inf else NONE


def times(value: float) -> str:
    return ratio(value) + TIMES


def speedup(value: float) -> str:
    """Gives two decimals where that is enough, so that a column of speedups lines up."""
    value = _as_stored(value)
    return f"{value:.2f}" if 0.1 <= value < 10 else ratio(value)


def _outward(low: float, high: float, places: int) -> str:
    """Rounds outward, so that printing never makes an interval narrower."""
    if not math.isfinite(low + high):
        return ""
    scale = 10**places
    ends = math.floor(round(low * scale, 6)), math.ceil(round(high * scale, 6))
    return "[" + ", ".join(f"{end / scale:,.{places}f}" for end in ends) + "]"


def ratio_interval(value: float, low: float, high: float) -> str:
    """An interval that reaches zero or spans orders of magnitude is shown as too wide."""
    if not 0 < value < math.inf:
        return ""
    return "[too wide]" if low <= 0 or high > _WIDEST * low else signed_interval(low, high, value)


def signed_interval(low: float, high: float, size: float) -> str:
    """Formats an interval with as many decimals as a ratio of `size` would have."""
    return _outward(low, high, decimals(size)) if 0 < size < math.inf else ""


def count_interval(low: float, high: float) -> str:
    return _outward(low, high, 0 if high >= 100 else 1)


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}" if share >= 0.01 else f"{share:.2%}"


def whole_percent(share: float | None) -> str:
    return f"{round(100 * share)}%" if share is not None and math.isfinite(share) else NONE


def exact_percent(share: float) -> str:
    """For a setting, which is not rounded."""
    return f"{share * 100:g}%"


def plural(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Iterable[str], most: int = 6) -> str:
    """Joins distinct names as `a`, `a and b`, `a, b and c`, or `a, b and 7 more`."""
    unique = list(dict.fromkeys(names))
    if len(unique) > most:
        unique = [*unique[: most - 1], f"{len(unique) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(unique[:-1]), *unique[-1:]]))
