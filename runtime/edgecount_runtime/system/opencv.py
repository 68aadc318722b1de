"""Settings of OpenCV that hold for the whole process."""

import os

import cv2


def silence_opencv() -> None:
    """OpenCV and FFmpeg would print an address, password and all, when it fails."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logs = getattr(cv2.utils, "logging", cv2)  # where it is depends on the version
    logs.setLogLevel(0)
