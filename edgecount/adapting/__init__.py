"""From unlabelled footage to a checked bundle: the teacher labels it, and a student learns it."""

from edgecount.adapting.footage import files_of, save_jpeg, spread, video_frames, windows_of

__all__ = ["files_of", "save_jpeg", "spread", "video_frames", "windows_of"]
