"""From the sites' objects to a survey's findings, with a word on all that could make them wrong."""

import math
from collections import Counter
from dataclasses import fields
from typing import Any

import numpy as np

from edgecount.apps.surveys import merging
from edgecount.apps.surveys.findings import Found, Shot, SiteMap, StoredZone
from edgecount.apps.surveys.merging import Merged
from edgecount.apps.surveys.results import SurveyObject
from edgecount.apps.surveys.sites import PhotoSite, Site
from edgecount.apps.surveys.zoning import GroundZones

_WHOLE = 0.98  # of a zone
_MANY_DOUBTS = 0.25  # of all sightings


def map_sites(
    sites: list[Site], zones: GroundZones | None
) -> tuple[list[SiteMap], list[StoredZone], list[str]]:
    """The maps, the zones with their coverage, and the warnings."""
    maps, coverage = [], np.zeros(len(zones.shapes) if zones else 0)
    for site in sites:
        views = site.views()
        maps.append(_map(site, views))
        coverage += zones.coverage(site, views) if zones else 0
    stored = zones.stored(coverage) if zones else []
    return maps, stored, _warnings(sites, [each.summary for each in maps], stored)


def number_objects(
    sites: list[Site], zones: GroundZones | None, classes: list[str]
) -> list[tuple[Found, Merged]]:
    """From north to south: those that count, the doubtful, and then those in no zone."""
    pairs = [(number, merged) for number, site in enumerate(sites) for merged in site.objects]
    pairs.sort(key=lambda pair: (bool(pair[1].doubt), pair[0], -pair[1].ground[1]))
    degrees = np.reshape([sites[n].frame.degrees(merged.ground) for n, merged in pairs], (-1, 2))
    kinds = [classes[merged.class_id] for _, merged in pairs]
    around = zones.around(degrees) if zones else [()] * len(pairs)
    holders = zones.holding(around, kinds, classes) if zones else [[]] * len(pairs)
    numbered = []
    for id, index in enumerate(sorted(range(len(pairs)), key=lambda n: not holders[n]), 1):
        site, merged = pairs[index]
        photos = [sites[site].names[sighting.photo] for sighting in merged.sightings]
        longitude, latitude = degrees[index].round(8).tolist()
        item = SurveyObject(
            *(id, longitude, latitude, kinds[index], merged.score),
            *(photos, merged.views, holders[index], merged.doubt),
        )
        length = 0.0 if math.isnan(merged.length) else merged.length
        numbered.append((Found(item, site, length, around[index]), merged))
    return numbered


def _map(site: Site, views: np.ndarray) -> SiteMap:
    outlines = site.grid.pixels(site.footprints).round(1).tolist()
    holes = [hole.tolist() for hole in site.holes(views)]
    shots, arrays = [], {}
    if isinstance(site, PhotoSite):
        cameras = site.placed.cameras
        shots = [Shot(photo.name, photo.time, photo.size) for photo in site.placed.photos]
        arrays = {each.name: getattr(cameras, each.name).tolist() for each in fields(cameras)}
    footprints = list(zip(site.names, outlines, site.loose, strict=True))
    summary = _summary(site, views, len(holes))
    return SiteMap(site.frame, site.grid, footprints, holes, summary, shots, arrays)


def _summary(site: Site, views: np.ndarray, holes: int) -> dict[str, Any]:
    flights = set(site.placed.flights) if isinstance(site, PhotoSite) else {0}
    return {
        "longitude": round(site.frame.longitude, 6),
        "latitude": round(site.frame.latitude, 6),
        "photos": len(site.names),
        "flights": len(flights),
        "area": round(np.count_nonzero(views) * site.grid.cell**2),
        "holes": holes,
    }


def _warnings(
    sites: list[Site], summaries: list[dict[str, Any]], zones: list[StoredZone]
) -> list[str]:
    warnings = []
    if len(sites) > 1:
        warnings.append(f"the photos show {len(sites)} separate sites, and the total is of all")
    for number, (site, summary) in enumerate(zip(sites, summaries, strict=True), 1):
        prefix = f"site {number}: " if len(sites) > 1 else ""
        warnings += [prefix + warning for warning in _site_warnings(site, summary)]
    if partial := [zone.name for zone in zones if zone.coverage < _WHOLE]:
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
