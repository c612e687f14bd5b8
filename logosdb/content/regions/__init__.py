"""Groups of similar pages, by spectral clustering."""
