"""What a caller may hand in, turned into a graph and lists of images."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

import cv2
import numpy as np
import onnx
from google.protobuf.message import DecodeError

from edgecount_calibration.graph.graph import Graph
from edgecount_calibration.tiles import spread
from edgecount_export.network.wrap import Convention, standalone
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.images import IMAGE_SUFFIXES, Image, list_images

if TYPE_CHECKING:
    import torch

_VIDEO_FRAMES = 60


@runtime_checkable
class Labelled(Protocol):
    """An image with its objects' positions, and the region in which they are labelled."""

    @property
    def image(self) -> Image: ...

    @property
    def points(self) -> np.ndarray: ...

    def region(self) -> np.ndarray | None: ...


PathLike = str | os.PathLike[str]
Model: TypeAlias = "torch.nn.Module | PathLike"
Images = PathLike | Sequence[Image | Labelled]


def model_graph(model: Model, convention: Convention, outputs: Sequence[str]) -> Graph:
    if not isinstance(model, str | os.PathLike):
        from edgecount_export.network.trace import trace  # the only use of torch

        return standalone(trace(model), convention, outputs)
    try:
        network = onnx.load(Path(model), format="protobuf")
    except (DecodeError, onnx.checker.ValidationError) as error:
        raise EdgecountError(f"{model} is not an ONNX file ({one_line(error)})") from error
    if any(node.op_type == "QuantizeLinear" for node in network.graph.node):
        raise EdgecountError(f"{model} is quantized already; give the FP32 file")
    return standalone(network, convention, outputs)


def image_of(item: Image | Labelled) -> Image:
    return item.image if isinstance(item, Labelled) else item


@contextmanager
def listed(images: Images) -> Iterator[list[Image | Labelled]]:
    """A folder's images, one image, a video's evenly spaced frames, or the list itself."""
    if not isinstance(images, str | os.PathLike):
        if not len(images):
            raise EdgecountError("the list of images is empty; give some from the real scene")
        yield list(images)
        return
    path = Path(images)
    if not path.exists():
        raise EdgecountError(f"{path}: no such file or folder; check the path")
    if path.is_dir():
        if not (found := list_images(path)):
            raise EdgecountError(f"{path} holds no images; give a folder of the real scene")
        yield list(found)
    elif path.suffix.lower() in IMAGE_SUFFIXES:
        yield [path]
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield list(_extract_frames(path, Path(folder)))


def _extract_frames(video: Path, folder: Path) -> list[Path]:
    """To disk, so that memory does not grow with their number."""
    capture, frames = cv2.VideoCapture(str(video.resolve())), []
    for number in spread(range(max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)), _VIDEO_FRAMES):
        capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        found, frame = capture.read()
        if found:
            frames.append(folder / f"{video.stem}-frame-{number}.png")
            frames[-1].write_bytes(cv2.imencode(".png", frame)[1].tobytes())
    capture.release()
    if not frames:
        raise EdgecountError(f"{video} is not a readable video; give a video or a folder of images")
    return frames
