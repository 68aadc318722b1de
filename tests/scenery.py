"""Zone files, videos and bundles for the tests of cameras, zones and drones."""

import json
import shutil

import cv2


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]


def write_zones(folder, outlines, capacity=None, **members):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "capacity": capacity},
            "geometry": {"type": "Polygon", "coordinates": [outline]},
        }
        for name, outline in outlines.items()
    ]
    path = folder / "zones.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} | members))
    return path


def write_video(path, frames):
    """Ten RGB frames a second."""
    codec = cv2.VideoWriter.fourcc(*"MJPG")
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, 10, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def trained_at(bundle, gsd, folder):
    """A copy of a bundle that says it was trained at this ground sample distance."""
    copy = shutil.copytree(bundle, folder / f"{bundle.name}-{gsd}")
    manifest = copy / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"gsd": gsd}))
    return copy


def write_subtitles(path, fixes, gimbal=True):
    """A DJI flight log for `write_video`: longitude, latitude, height and heading, or None."""
    cues = []
    for number, fix in enumerate(fixes):
        longitude, latitude, height, heading = fix or (0, 0, 0, 0)
        start, end = (f"00:00:{at // 10:02d},{at % 10}00" for at in (number, number + 1))
        angles = f"[gb_yaw: {heading:.1f} gb_pitch: -90.0 gb_roll: 0.0] " * gimbal
        cues.append(
            f'{number + 1}\n{start} --> {end}\n<font size="28">FrameCnt: {number + 1}\n'
            f"[focal_len: 24.00] [latitude: {latitude:.6f}] [longitude: {longitude:.6f}] "
            f"[rel_alt: {height:.3f} abs_alt: {height + 400:.3f}] {angles}</font>\n"
        )
    path.write_text("\n".join(cues), newline="\r\n")
