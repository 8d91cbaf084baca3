"""Complex points as the rounded pairs that states and pages hold."""

import numpy as np

from foldwise.schema.scene import Point


def point(place: complex, digits: int = 1) -> Point:
    return round(float(place.real), digits), round(float(place.imag), digits)


def rounded(places: np.ndarray, digits: int = 1) -> list[Point]:
    return [point(place, digits) for place in places]
