"""From the sites' objects to the survey's result, with a word on all that could make it wrong."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from edgecount.apps.surveys import merging
from edgecount.apps.surveys.merging import Merged
from edgecount.apps.surveys.photos import LeftOut
from edgecount.apps.surveys.results import Survey, SurveyObject
from edgecount.apps.surveys.sites import PhotoSite, Site
from edgecount.apps.surveys.zoning import GroundZones
from edgecount_runtime import Objects
from edgecount_runtime.bundle import ObjectClass

_WHOLE = 0.98  # of a zone
_MANY_DOUBTS = 0.25  # of all sightings


class Listed(NamedTuple):
    """An object as the outputs give it, and as its site knows it."""

    item: SurveyObject
    merged: Merged


class SiteMap(NamedTuple):
    site: Site
    listed: list[Listed]
    holes: list[np.ndarray]


def total(
    sites: list[Site],
    left_out: list[LeftOut],
    warnings: list[str],
    zones: GroundZones | None,
    table: Sequence[ObjectClass],
    model: dict[str, str],
) -> tuple[Survey, list[SiteMap]]:
    classes = [row.name for row in table]
    maps, summaries, coverage = [], [], np.zeros(len(zones.shapes) if zones else 0)
    for site, listed in zip(sites, _listed(sites, zones, classes), strict=True):
        views = site.views()
        maps.append(SiteMap(site, listed, site.holes(views)))
        summaries.append(_summary(maps[-1], views))
        coverage += zones.coverage(site, views) if zones else 0
    items = [item for site_map in maps for item, _ in site_map.listed]
    counted = Counter(item.class_name for item in items if not item.doubt)
    records = {}
    if zones:
        # What another flight shows has left, or come since, and so says nothing of a bay.
        doubtful = _in_degrees(sites, merging.FEW_VIEWS, merging.OTHER_PHOTOS)
        records = zones.report(_in_degrees(sites, ""), doubtful, table, coverage)
    survey = Survey(
        objects=[item for item in items if not item.doubt],
        doubtful=[item for item in items if item.doubt],
        classes={name: counted[name] for name in classes},
        zones=records,
        photos=[name for site in sites for name in site.names],
        left_out=sorted(left_out),
        sites=summaries,
        warnings=warnings + _warnings(sites, summaries, records),
        model=model,
    )
    return survey, maps


def _listed(sites: list[Site], zones: GroundZones | None, classes: list[str]) -> list[list[Listed]]:
    """Numbered from north to south, and those that count before those that do not."""
    counted = [(site, merged) for site in sites for merged in site.objects]
    counted.sort(key=lambda pair: (bool(pair[1].doubt), sites.index(pair[0]), -pair[1].ground[1]))
    degrees = np.array([site.frame.degrees(merged.ground) for site, merged in counted])
    degrees = degrees.reshape(-1, 2)
    objects = Objects.of(degrees, class_id=[merged.class_id for _, merged in counted])
    holders = zones.holding(objects, classes) if zones else [[] for _ in counted]
    listed: dict[Site, list[Listed]] = {site: [] for site in sites}
    rows = zip(counted, degrees.round(8).tolist(), holders, strict=True)
    kept = (row for row in rows if row[2] or not zones)
    for number, ((site, merged), (longitude, latitude), names) in enumerate(kept, 1):
        photos = [site.names[sighting.photo] for sighting in merged.sightings]
        item = SurveyObject(
            *(number, longitude, latitude, classes[merged.class_id], merged.score),
            *(photos, merged.views, names, merged.doubt),
        )
        listed[site].append(Listed(item, merged))
    return list(listed.values())


def _in_degrees(sites: list[Site], *doubts: str) -> Objects:
    """In the zones or not: one that is just outside a bay may still take it."""
    found = [(site, item) for site in sites for item in site.objects if item.doubt in doubts]
    return Objects.of(
        [site.frame.degrees(merged.ground) for site, merged in found],
        class_id=[merged.class_id for _, merged in found],
        score=[merged.score for _, merged in found],
    )


def _summary(site_map: SiteMap, views: np.ndarray) -> dict[str, Any]:
    site = site_map.site
    flights = set(site.placed.flights) if isinstance(site, PhotoSite) else {0}
    return {
        "longitude": round(site.frame.longitude, 6),
        "latitude": round(site.frame.latitude, 6),
        "count": sum(not item.doubt for item, _ in site_map.listed),
        "photos": len(site.names),
        "flights": len(flights),
        "area": round(np.count_nonzero(views) * site.grid.cell**2),
        "holes": len(site_map.holes),
    }


def _warnings(
    sites: list[Site], summaries: list[dict[str, Any]], zones: dict[str, dict[str, Any]]
) -> list[str]:
    warnings = []
    if len(sites) > 1:
        warnings.append(f"the photos show {len(sites)} separate sites, and the total is of all")
    for number, (site, summary) in enumerate(zip(sites, summaries, strict=True), 1):
        prefix = f"site {number}: " if len(sites) > 1 else ""
        warnings += [prefix + warning for warning in _site_warnings(site, summary)]
    if partial := [name for name, zone in zones.items() if zone["coverage"] < _WHOLE]:
        warnings.append(f"these zones are not seen whole, so may hold more: {_some(partial)}")
    return warnings


def _site_warnings(site: Site, summary: dict[str, Any]) -> list[str]:
    warnings = []
    if summary["flights"] > 1:
        warnings.append(
            f"the photos are of {summary['flights']} flights; ground that several cover "
            "is counted from the latest that covers it well"
        )
    if summary["holes"]:
        warnings.append(f"the coverage has holes ({summary['holes']}), where nothing is counted")
    if isinstance(site, PhotoSite) and len(site.names) > 1:
        loose = [name for name, alone in zip(site.names, site.loose, strict=True) if alone]
        if loose:
            warnings.append(
                f"these photos match no other, and are placed by their tags alone: {_some(loose)}"
            )
        if (groups := len(set(site.placed.blocks.tolist())) - len(loose)) > summary["flights"]:
            warnings.append(
                f"the photos form {groups} groups that do not match one another; "
                "where those meet, an object may be missed or counted twice"
            )
    sightings = Counter[str]()
    for merged in site.objects:
        sightings[merged.doubt] += len(merged.sightings)
    if (doubted := sightings[merging.FEW_VIEWS]) > max(_MANY_DOUBTS * sightings.total(), 10):
        warnings.append(
            f"{doubted / sightings.total():.0%} of the sightings are not borne out by other "
            "photos: false counts, traffic, or ground that is far from flat; check the doubtful"
        )
    return warnings


def _some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
