"""Where the camera is: from an autopilot in flight, or from the log of a recording."""
