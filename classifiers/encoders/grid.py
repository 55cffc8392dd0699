"""The grid of patches that an image encoder gives, which the heatmaps of the API have too."""

GRID = 14
PATCHES = GRID * GRID
