"""From `watch`'s records to a page, a workbook and tables, and the means to audit them."""

from edgecount.apps.reports.corrections import Correction, CrossingReview, ListedCrossing

__all__ = ["Correction", "CrossingReview", "ListedCrossing"]
