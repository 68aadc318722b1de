"""Draws road.mp4 and its line, road.json, and counts it into road-counted.jpg. It needs ffmpeg.

python docs/pictures/road.py [MODEL]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from edgecount.scenes.traffic import Road
from edgecount_runtime import load, watch
from edgecount_runtime.video import recorded_frames

HERE = Path(__file__).parent
SECONDS, RATE, SHOWN = 15, 10, 120

road = Road(4, yaw=0.3, tilt=0.6)
moments = list(road.moments(SECONDS, RATE))
encode = f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s 640x360 -r {RATE} -i - -pix_fmt yuv420p"
frames = b"".join(road.picture(moment).tobytes() for moment in moments)
subprocess.run([*encode.split(), "-crf", "27", HERE / "road.mp4"], input=frames, check=True)
metres = np.array([[0, 0], [30, 0], [30, 14], [0, 14]])
pixels = road.pixels(metres - (15, 7)).round().astype(int)
line = {
    "type": "Feature",
    "image_size": [640, 360],
    "properties": {"name": "road", "forward": "eastbound", "backward": "westbound"},
    "geometry": {"type": "LineString", "coordinates": road.line.round().astype(int).tolist()},
    "ground": [
        {"pixel": pixel, "metres": place}
        for pixel, place in zip(pixels.tolist(), metres.tolist(), strict=True)
    ],
}
(HERE / "road.json").write_text(json.dumps(line) + "\n")

model = sys.argv[1] if len(sys.argv) > 1 else "vehicles-open"
with load(model, zones=line) as counter, tempfile.TemporaryDirectory() as scratch:
    *_, flow = watch(counter, HERE / "road.mp4", video=Path(scratch, "counted.avi"))
    shown = list(recorded_frames(Path(scratch, "counted.avi")))[SHOWN]
cv2.imwrite(str(HERE / "road-counted.jpg"), shown.pixels, (cv2.IMWRITE_JPEG_QUALITY, 80))
print(f"{flow['lines']}, of {list(road.crossings(moments).values())}")
