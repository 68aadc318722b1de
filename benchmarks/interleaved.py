"""Timing several calls in turns, so that a change in the machine's speed hits them alike."""

import os
import time
from collections.abc import Callable, Mapping

import cv2
import numpy as np

from edgecount.scenes import draw_scene
from edgecount_runtime import Counter


def keep_to_one_core() -> None:
    """Before anything is loaded, so that no library's threads wait busily on another core."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)


def frame(width: int = 1280, height: int = 720) -> np.ndarray:
    return draw_scene(np.random.default_rng(0), width, height, 45, oblique=0).image


def streaming(counter: Counter, image: np.ndarray) -> Callable[[], object]:
    """A call that counts `image` as a frame of a stream."""
    counter.engine.streaming = True
    counter.count(image)
    return lambda: counter.count(image)


def cpu_time() -> float:
    """Of this process, and of those that it has waited for."""
    return time.process_time() + sum(os.times()[2:4])


def race(calls: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each call's median CPU time in milliseconds, after one round of warm-up."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds + 1):
        for name, call in calls.items():
            started = cpu_time()
            call()
            times[name].append(1000 * (cpu_time() - started))
    return {name: float(np.median(taken[1:])) for name, taken in times.items()}
