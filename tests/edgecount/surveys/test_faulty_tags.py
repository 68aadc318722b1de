"""One flight whose tags are spoilt in many ways. Its matches and objects are found only once."""

from dataclasses import replace

import numpy as np
import pytest

from edgecount import survey
from edgecount.apps.surveys import placing, review, run
from edgecount.apps.surveys.photos import read_photo
from edgecount_runtime import EdgecountError
from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.metrics import match_points
from support import car_park

HOME = LocalFrame(8.55, 47.37)


@pytest.fixture(scope="module")
def retagged(fly, counter, tmp_path_factory):
    """Surveys 15 photos, after `change` has had each one's number and tags."""
    folder = tmp_path_factory.mktemp("retagged")
    fly(folder / "photos", car_park(600, 520).image)

    def surveyed(change=lambda number, photo: photo, **options):
        def read(name, path):
            return change(int(path.stem[4:]) - 1, read_photo(name, path))

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "read_photo", read)
            patch.setattr(run, "draw_sites", lambda *_: ())  # half of the time, and not read
            patch.setattr(review, "write_report", lambda *_: None)
            return survey(counter, folder / "photos", folder / "out", **options)

    return surveyed


@pytest.fixture(scope="module")
def sound(retagged):
    return retagged()


def at(photo, metres):
    longitude, latitude = HOME.degrees(metres).tolist()
    return replace(photo, longitude=longitude, latitude=latitude)


def where(photo):
    return HOME.metres(photo.place)


def assert_alike(result, sound):
    assert result.photos == sound.photos and len(result.sites) == 1 and not result.left_out
    assert result.count == pytest.approx(sound.count, rel=0.02)
    found, wanted = (
        HOME.metres([(item.longitude, item.latitude) for item in each.objects])
        for each in (result, sound)
    )
    shift = found.mean(axis=0) - wanted.mean(axis=0)  # other fixes have another mean error
    assert np.hypot(*shift) < 1.5
    assert len(match_points(found - shift, wanted, 1)[0]) > 0.95 * sound.count > 150


@pytest.mark.parametrize(("wrong", "metres"), [({7}, 40), ({0}, 250), ({7}, 900), ({13, 14}, 5e4)])
@pytest.mark.slow
def test_a_wrong_fix_moves_nothing_and_counts_nothing_twice(retagged, sound, wrong, metres):
    result = retagged(lambda n, photo: at(photo, where(photo) + metres * (n in wrong)))
    assert_alike(result, sound)


@pytest.mark.parametrize("wrong", [0, 7])
def test_a_photo_with_no_match_and_a_fix_out_of_reach_is_left_out(
    retagged, sound, monkeypatch, wrong
):
    def find_ties(*arguments, find=placing._find_ties):
        return [tie for tie in find(*arguments) if wrong not in tie[:2]]

    monkeypatch.setattr(placing, "_find_ties", find_ties)
    result = retagged(lambda n, photo: at(photo, where(photo) + 100 * (n == wrong)))
    assert result.count == pytest.approx(sound.count, rel=0.03)
    assert [each[0] for each in result.left_out] == [f"DJI_{wrong + 1:04}.JPG"]


def test_a_wrong_fix_is_borne_where_the_fixes_alone_give_the_scale(retagged, sound):
    def change(number, photo):
        return replace(at(photo, where(photo) + 150 * (number == 7)), height=None, heading=None)

    result = retagged(change)
    assert result.photos == sound.photos and result.count == pytest.approx(sound.count, rel=0.02)


def test_photos_after_the_gps_has_stuck_are_placed_by_their_neighbours(retagged, sound):
    assert_alike(retagged(lambda n, photo: at(photo, (0, 0)) if n > 7 else photo), sound)


@pytest.mark.parametrize("jitter", [0, 1])
def test_a_gps_that_is_stuck_throughout_is_named(retagged, jitter):
    rng = np.random.default_rng(0)
    with pytest.raises(EdgecountError, match="GPS position is stuck"):
        retagged(lambda _, photo: at(photo, rng.normal(0, jitter, 2)))


@pytest.mark.parametrize(
    ("middle", "slope", "given"),
    [(6, -0.25, None), (6, -0.25, 28), (14, 0.25, None), (70, 0, None)],
)
def test_heights_from_a_take_off_point_on_another_level(retagged, sound, middle, slope, given):
    def change(_, photo):
        return replace(photo, height=middle + slope * where(photo)[0])

    result = retagged(change, height=given)
    assert result.photos == sound.photos and result.count == pytest.approx(sound.count, rel=0.02)


def test_the_fixes_give_the_scale_where_the_lens_is_not_stated(retagged, sound):
    result = retagged(lambda _, photo: replace(photo, focal_length=None))
    assert result.photos == sound.photos and result.count == pytest.approx(sound.count, rel=0.02)


def test_fixes_that_mirror_the_photos_are_refused(retagged):
    with pytest.raises(EdgecountError, match="mirror image"):
        retagged(
            lambda _, photo: replace(photo, longitude=photo.latitude, latitude=photo.longitude)
        )
