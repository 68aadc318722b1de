import pytest

from edgecount.networks import ARCHITECTURES
from edgecount_calibration.graph import geometry
from edgecount_calibration.graph.geometry import analyse
from networks import EXACT, INEXACT, around, build, graph_of


@pytest.mark.parametrize("name", EXACT)
def test_geometry_is_derived_from_the_graph(name):
    factory, *expected = EXACT[name]
    found = analyse(graph_of(build(factory)))
    assert [found.stride, found.alignment, found.halo] == expected
    assert found.exact


@pytest.mark.parametrize("name", INEXACT)
def test_what_is_not_shift_invariant_is_marked(name):
    assert not analyse(graph_of(build(INEXACT[name]))).exact


def test_the_probe_catches_a_halo_that_is_too_small(monkeypatch):
    monkeypatch.setattr(geometry, "_reach", lambda *_: 4)
    assert not analyse(graph_of(build(around))).exact


def test_the_readout_widens_the_halo():
    assert analyse(graph_of(build(around)), readout_radius=2).halo == 16


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_our_networks_tile_exactly(arch):
    network = build(ARCHITECTURES[arch])
    found = analyse(graph_of(network), readout_radius=1)
    assert found.exact and (found.stride, found.alignment) == (network.stride, network.alignment)
