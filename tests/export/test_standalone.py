import numpy as np
import onnx
import pytest
import torch
from torch import nn

from edgecount_calibration.graph.graph import Runner
from edgecount_runtime import EdgecountError
from networks import around, build, conv, graph_of
from support import car_park

IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
IMAGE = np.ascontiguousarray(car_park().image[:72, :104])


def in_torch(module, mean=(0, 0, 0), std=(1, 1, 1), channels="rgb", output_scale=1):
    pixels = (IMAGE[..., ::-1] if channels == "bgr" else IMAGE) / 255
    tensor = torch.tensor((pixels - mean) / std, dtype=torch.float32).permute(2, 0, 1)[None]
    return module(tensor).detach().numpy() / output_scale


@pytest.mark.parametrize(
    "convention",
    [
        {},
        IMAGENET,
        {"channels": "bgr", "std": (0.2, 0.5, 1.0)},
        {**IMAGENET, "channels": "bgr", "output_scale": 100},
    ],
)
def test_the_file_does_its_own_preprocessing(convention):
    module = build(around)
    model = graph_of(module, **convention).model
    onnx.checker.check_model(model, full_check=True)
    assert (model.ir_version, [o.version for o in model.opset_import]) == (7, [13])
    got = Runner(model)(IMAGE)["density"]
    np.testing.assert_allclose(got, in_torch(module, **convention), rtol=1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("opset", [11, 17])
def test_an_onnx_file_of_fixed_size_takes_any_size(tmp_path, opset):
    module, path = build(around), tmp_path / "own.onnx"
    names = {"input_names": ["image"], "output_names": ["out"]}
    torch.onnx.export(
        module, torch.zeros(2, 3, 32, 32), path, opset_version=opset, dynamo=False, **names
    )
    got = Runner(graph_of(path).model)(IMAGE)["density"]
    np.testing.assert_allclose(got, in_torch(module), rtol=1e-3)


class SizeBranch(nn.Sequential):
    def forward(self, x):
        return super().forward(x) * (1 if x.shape[2] < 200 else 2)


@pytest.mark.parametrize(
    ("factory", "message"),
    [
        (lambda: nn.Sequential(conv(3, 4), nn.AdaptiveAvgPool2d(1), nn.Flatten()), "not a density"),
        (lambda: conv(3, 5), "not a density"),
        (lambda: conv(2, 1), "cannot be traced"),
        (lambda: SizeBranch(around()), "differs from the network"),
    ],
)
def test_what_is_no_density_network_is_refused(factory, message):
    with pytest.raises(EdgecountError, match=message):
        graph_of(build(factory))


def test_files_that_cannot_be_exported(tmp_path, bundle):
    (tmp_path / "junk.onnx").write_text("not a model")
    with pytest.raises(EdgecountError, match="not an ONNX file"):
        graph_of(tmp_path / "junk.onnx")
    with pytest.raises(EdgecountError, match="quantized already"):
        graph_of(bundle / "model.int8.onnx")
