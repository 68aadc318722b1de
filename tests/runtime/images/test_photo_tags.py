import pytest

from edgecount_runtime.images.exif import Photo, read_xmp

DOWN = 'drone-dji:RelativeAltitude="+100.0" drone-dji:GimbalPitchDegree="-90.0"'
PLACE = {"GPSLatitude": "33/1 30/1 0/1", "GPSLongitude": "151/1 15/1 36/1"}
SKYDIO = """drone-skydio:RelativeAltitude="100">
<drone-skydio:VehicleOrientationNED drone-skydio:Roll="1" drone-skydio:Pitch="3"/>
<drone-skydio:CameraOrientationNED rdf:parseType="Resource">
<drone-skydio:Pitch>-90</drone-skydio:Pitch><drone-skydio:Yaw>30</drone-skydio:Yaw>
</drone-skydio:CameraOrientationNED"""


def photo(xmp, size=(4000, 3000), **exif):
    tags = read_xmp(f"<rdf:Description {xmp}>".encode())
    return Photo({"FocalLengthIn35mmFilm": "24"} | exif | tags, *size)


@pytest.mark.parametrize(
    "xmp",
    [
        DOWN,
        'Camera:AboveGroundAltitude="100" Camera:Pitch="0.0"',
        'Camera:AboveGroundAltitude="10000/100" Camera:Pitch="-90"',
        "drone:RelativeAltitude='100' drone:GimbalPitchDegree='-90'",
        'Camera:AboveGroundAltitude="100" drone-parrot:CameraPitchDegree="-90" Camera:Pitch="40"',
        SKYDIO,
    ],
)
def test_each_makers_way_of_saying_straight_down_from_100_m(xmp):
    assert photo(xmp).measure().gsd == pytest.approx(100 * 34.6 / 24 / 4000)


@pytest.mark.parametrize(
    ("xmp", "exif", "cause"),
    [
        ('Camera:AboveGroundAltitude="1.000" Camera:Pitch="0"', {}, "1 m above"),
        ('Camera:AboveGroundAltitude="100" Camera:Pitch="60"', {}, "60° from"),
        ('Camera:Pitch="0"', {}, "height"),
        ("", PLACE | {"GPSLatitudeRef": "S", "GPSLongitudeRef": "E"}, "height"),
        (DOWN + ' crs:HasCrop="True"', {}, "cropped"),
        (DOWN, {"PixelXDimension": "5472", "PixelYDimension": "3648"}, "cropped"),
        (DOWN, {"DigitalZoomRatio": "2/1"}, "zoom"),
    ],
)
def test_a_hint_that_cannot_be_used_is_named(xmp, exif, cause):
    measured = photo(xmp, **exif).measure()
    assert measured.gsd is None and cause in measured.warning


def test_a_plain_photo_needs_no_warning():
    assert not photo("").measure().warning


def test_a_gimbal_of_three_zeros_is_unknown_and_not_level():
    zeros = " ".join(f'drone-dji:Gimbal{axis}Degree="+0.00"' for axis in ("Roll", "Yaw", "Pitch"))
    mini = photo(f'drone-dji:RelativeAltitude="+100" drone-dji:FlightYawDegree="-40" {zeros}')
    assert (mini.pose.pitch, mini.pose.heading) == (None, -40)
    assert "straight down would be 0.036 m" in mini.measure().warning
    assert mini.measure(nadir=True) == photo(DOWN).measure()


@pytest.mark.parametrize("size", [(5472, 3648), (4864, 3648), (5472, 3078)])
def test_pictures_cut_from_one_sensor_have_one_scale(size):
    assert photo(DOWN, size).pose.focal_length == pytest.approx(3648)
    half = photo(DOWN, (size[0] // 2, size[1] // 2), Model="FC6310S")
    assert half.pose.focal_length == pytest.approx(1824)


def test_a_calibrated_lens_comes_first_and_follows_a_resize():
    lens = "FocalLength='3666.67'", "OpticalCenterX='2736'", "OpticalCenterY='1824'"
    xmp = DOWN + "".join(f" drone-dji:Calibrated{part}" for part in lens)
    original = {"PixelXDimension": "5472", "PixelYDimension": "3648"}
    assert photo(xmp, (4864, 3648)).pose.focal_length == pytest.approx(3666.67)
    assert photo(xmp, (2736, 1824), **original).pose.focal_length == pytest.approx(3666.67 / 2)
    assert photo(xmp, (2736, 1824)).pose.focal_length == pytest.approx(1824)


def test_the_sensors_pixel_pitch_follows_a_resize():
    exif = {"FocalLengthIn35mmFilm": "0", "FocalLength": "5/1", "FocalPlaneResolutionUnit": "4"}
    exif |= {"FocalPlaneXResolution": "600/1", "PixelXDimension": "4000", "PixelYDimension": "3000"}
    assert photo(DOWN, (2000, 1500), **exif).pose.focal_length == pytest.approx(1500)


@pytest.mark.parametrize(
    ("xmp", "exif", "position"),
    [
        ("", {"GPSLatitudeRef": "S", "GPSLongitudeRef": "E"}, (-33.5, 151.26)),
        ("", {"GPSLatitudeRef": "north", "GPSLongitudeRef": "w"}, (33.5, -151.26)),
        ("", {"GPSLatitude": "-33/1 30/1 0/1", "GPSLongitudeRef": "E"}, (-33.5, 151.26)),
        ('drone-dji:GpsLatitude="-33.5" drone-dji:GpsLongtitude="+151.26"', {}, (-33.5, 151.26)),
        ("", {}, (None, None)),
        ("", {"GPSLatitudeRef": "S"}, (None, None)),
        ("", {"GPSLatitudeRef": "E", "GPSLongitudeRef": "S"}, (None, None)),
    ],
)
def test_a_hemisphere_is_never_guessed(xmp, exif, position):
    taken = photo(xmp, **PLACE | exif)
    assert taken.pose[:2] == pytest.approx(position)
    assert ("latitude" in taken.facts()) == (position[0] is not None)
