"""GeoTIFFs: their pixels, their place on the Earth, and results for a GIS. Needs rasterio."""
