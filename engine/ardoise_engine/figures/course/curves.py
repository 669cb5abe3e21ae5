"""Curves that several figures draw."""

import numpy as np

from ardoise_engine.figures.plot import Floats, Point


def normal_density(x: Floats, mean: float, sd: float) -> Floats:
    return np.asarray(np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)))


def contour(centre: Floats, form: Floats, level: float) -> list[Point]:
    """The ellipse on which a quadratic form, taken from its centre, reaches the level."""
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.sqrt(level) * np.array([np.cos(angles), np.sin(angles)])
    return list((centre + np.linalg.solve(np.linalg.cholesky(form).T, circle).T).tolist())
