"""Clocks and memory gauges for the benchmarks."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import TypeVar

T = TypeVar("T")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[T], object], items: Iterable[T]) -> float:
    return median(seconds(lambda item=item: work(item)) for item in items)  # type: ignore[misc]


def run(*command: object) -> tuple[float, float]:
    """Run a program quietly. Gives its seconds and its peak memory in GB (Linux)."""
    start = time.perf_counter()
    words = list(map(str, command))
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(words)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1e6
