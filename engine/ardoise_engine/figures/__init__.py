"""Figures: what to draw, in the units of the data, and the SVG that draws it."""
