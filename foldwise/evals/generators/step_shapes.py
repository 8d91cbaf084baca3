"""Random solids by PureSpace's rules (supplement, section 1), and small edits that keep to them."""

from functools import lru_cache
from itertools import accumulate, pairwise, product
from random import Random

from foldwise.schema.steps import SIDE, Shape
from foldwise.tools.geometry.voxels import GROUND, MIN_EDGE, Corner, CornerType

Setting = tuple[int, ...]
"""How many corners each level has, from the bottom up."""
Level = tuple[Corner, ...]

SETTINGS: tuple[Setting, ...] = tuple(
    (*lower, top) for levels in (3, 4) for lower in product((2, 3), repeat=levels - 1) for top in (1, 2)
)
TYPE_CHANCES: dict[CornerType, float] = {"convex": 0.2, "edge": 0.1, "interior": 0.7}
LEVEL_TRIES = 30
"""Before starting over: some levels leave no room for the next."""


def random_shape(rng: Random, setting: Setting) -> Shape:
    if setting not in SETTINGS:
        raise ValueError(f"{setting} is not one of the {len(SETTINGS)} settings")
    while True:
        levels = [_bottom_level(rng, setting[0])]
        for count in setting[1:]:
            is_top = len(levels) == len(setting) - 1
            tries = (_level(rng, count, levels[-1], is_top) for _ in range(LEVEL_TRIES))
            level = next(filter(None, tries), None)
            if level is None:
                break
            levels.append(level)
        else:
            return Shape(heights=_lengths(rng, len(setting)), corners=[list(level) for level in levels])


def edited(rng: Random, shape: Shape) -> Shape | None:
    """The same setting with one corner moved, one wall moved or two heights traded. None if that breaks a rule."""
    heights, levels = list(shape.heights), [list(level) for level in shape.corners]
    k = rng.randrange(len(levels))
    index = rng.randrange(len(levels[k]))
    shift = rng.choice((-1, 1)) * rng.randint(2, 6)
    kind = rng.choices(("corner", "wall", "height"), (6, 2, 1))[0]
    if kind == "corner":
        spots = candidates(tuple(levels[k - 1]) if k else GROUND)
        levels[k][index] = rng.choice(rng.choice([points for points in spots.values() if points]))
    elif kind == "wall":
        axis = rng.randrange(2)
        wall = levels[k][index][axis]
        dx, dy = (0, shift) if axis else (shift, 0)
        levels = [[(c[0] + dx, c[1] + dy) if c[axis] == wall else c for c in level] for level in levels]
    else:
        heights[k] += shift
        heights[k - 1] -= shift
    levels = [sorted(level) for level in levels]
    if (heights, levels) == (shape.heights, shape.corners) or not follows_rules(heights, levels):
        return None
    return Shape(heights=heights, corners=levels)


def mirrored(shape: Shape) -> Shape:
    return Shape(heights=shape.heights, corners=[[(y, x) for x, y in reversed(level)] for level in shape.corners])


def fingerprint(shape: Shape) -> str:
    """The same for a solid and its mirror image, so that they fall in one split of the data."""
    return min(shape.model_dump_json(), mirrored(shape).model_dump_json())


def follows_rules(heights: list[int], corners: list[list[Corner]]) -> bool:
    levels = [tuple(level) for level in corners]
    return (
        min(heights) >= MIN_EDGE
        and sum(heights) == SIDE
        and levels[0][0][1] == levels[0][-1][0] == SIDE
        and all(SIDE not in corner for corner in levels[-1])
        and all(_stands_on(upper, lower) for lower, upper in pairwise([GROUND, *levels]))
    )


@lru_cache(maxsize=256)
def candidates(below: Level) -> dict[CornerType, list[Corner]]:
    """Where a corner may stand on this level without leaving an edge or a ledge under MIN_EDGE."""
    xs, ys = [0, *(x for x, _ in below)], [*(y for _, y in below), 0]
    edge, interior = [], set()
    for k, (x, y) in enumerate(below):
        edge += [(a, y) for a in range(xs[k] + MIN_EDGE, x - MIN_EDGE + 1)]
        edge += [(x, b) for b in range(ys[k + 1] + MIN_EDGE, y - MIN_EDGE + 1)]
        interior |= set(product(range(MIN_EDGE, x - MIN_EDGE + 1), range(MIN_EDGE, y - MIN_EDGE + 1)))
    concave = [(a[0], b[1]) for a, b in pairwise(below)]
    return {"convex": list(below), "concave": concave, "edge": edge, "interior": sorted(interior)}


def _stands_on(level: Level, below: Level) -> bool:
    spots = candidates(below).values()
    return (
        level != below
        and all(_apart(a, b) for a, b in pairwise(level))
        and all(any(corner in points for points in spots) for corner in level)
    )


def _apart(first: Corner, second: Corner) -> bool:
    return second[0] - first[0] >= MIN_EDGE and first[1] - second[1] >= MIN_EDGE


def _bottom_level(rng: Random, count: int) -> Level:
    xs, ys = (list(accumulate(_lengths(rng, count))) for _ in "xy")
    return tuple(zip(xs, reversed(ys), strict=True))


def _level(rng: Random, count: int, below: Level, is_top: bool) -> Level | None:
    spots = candidates(below)
    # The paper draws three types, and a notch is a point on the outline like any other.
    free = {"convex": spots["convex"], "edge": spots["edge"] + spots["concave"], "interior": spots["interior"]}
    if is_top:
        free = {kind: [p for p in points if SIDE not in p] for kind, points in free.items()}
    chosen = []
    for _ in range(count):
        kinds = [kind for kind in TYPE_CHANCES if free[kind]]
        if not kinds:
            return None
        corner = rng.choice(free[rng.choices(kinds, [TYPE_CHANCES[kind] for kind in kinds])[0]])
        chosen.append(corner)
        free = {kind: [p for p in points if _apart(p, corner) or _apart(corner, p)] for kind, points in free.items()}
    level = tuple(sorted(chosen))
    return None if level == below else level


def _lengths(rng: Random, parts: int) -> list[int]:
    """Uniform over the ways to cut the cube's side into `parts` whole lengths, none under MIN_EDGE."""
    places = SIDE - MIN_EDGE * parts + parts - 1
    bars = sorted(rng.sample(range(places), parts - 1))
    return [MIN_EDGE + b - a - 1 for a, b in pairwise([-1, *bars, places])]
