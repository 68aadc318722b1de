"""What annotation tools save: shapes drawn on images, which may be labels or zones."""

from edgecount_runtime.annotation_tools.figures import Figure, Page

__all__ = ["Figure", "Page"]
