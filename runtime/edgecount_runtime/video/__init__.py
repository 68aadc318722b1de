"""Sources of frames: video files, cameras, pipes, or any iterable of arrays."""
