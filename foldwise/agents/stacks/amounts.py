"""The answers about a drawn stack that are values: counts, a volume, and how its views compare."""

from itertools import combinations
from math import prod

from foldwise.agents.stacks.conventions import with_more_hidden
from foldwise.agents.stacks.drawn import Study, block_for
from foldwise.schema.reason import Reason
from foldwise.schema.value import Value
from foldwise.tools.geometry.projections import view_of
from foldwise.tools.geometry.stacks import Cell, Stack, size_of
from foldwise.tools.vision.fitting.stacks.parameters import PROOF


def value_of(study: Study) -> Value:
    answers = [_answer(study, cubes) for cubes in study.stacks]
    possible = [list(each) for each in dict.fromkeys(tuple(values) for values, _ in answers)]
    return Value(possible=possible, working=[*study.working, *answers[0][1]])


def doubt_about(study: Study, offers_undecided: bool) -> Reason | None:
    asked, first = study.asked, study.allowed.wholes[0]
    if asked.kind in ("area", "volume") and study.reading.marks:
        return Reason("stack_marked")
    if asked.kind in ("area", "volume") and asked.edge is None:
        return Reason("stack_edge_unknown")
    if asked.kind == "count" and asked.block and prod(size_of(first.cubes)) != len(first.cubes):
        return Reason("stack_is_no_block")
    if asked.kind == "missing":
        if study.reading.misfit >= PROOF.partial:
            return Reason("stack_inexact")  # The faint lines may outline the block.
        if not all(block_for(asked.block, cubes, study.beside) for cubes in study.stacks):
            return Reason("stack_outgrows")
        if prod(block_for(asked.block, first.cubes, study.beside) or ()) == len(first.cubes):
            return Reason("stack_is_complete")
        if asked.block is None and study.beside is None:
            return Reason("stack_block_unnamed")
    if asked.count is None and (more := with_more_hidden(first)):
        # Cubes that are taken from a block leave the others where they were, seen or not.
        inside = asked.kind == "missing" and any(size_of(each) == size_of(first.cubes) for each in more)
        if offers_undecided or (inside and (study.beside or asked.is_remainder)):
            return Reason("stack_may_hide")
    return None


def _answer(study: Study, cubes: Stack) -> tuple[list[str], list[Reason]]:
    asked, count, edge = study.asked, len(cubes), study.asked.edge or 1
    if asked.sides:
        return _of_views(study, cubes)
    levels = [z for _, _, z in cubes]
    steps = [Reason("stack_layers", layers=[levels.count(z) for z in sorted(set(levels))], count=count)]
    if asked.kind == "missing":
        size = block_for(asked.block, cubes, study.beside) or size_of(cubes)
        is_given = bool(study.beside) or isinstance(asked.block, tuple)
        return [str(prod(size) - count)], [*steps, *filling(size, count, is_given=is_given)]
    if asked.kind == "volume":
        volume = count * edge**3
        return [str(volume)], [*steps, Reason("stack_volume", edge=edge, volume=volume)]
    return [str(count)], steps


def filling(size: Cell, count: int, *, is_given: bool) -> list[Reason]:
    """How many cubes a block of this size takes beyond so many."""
    code, total = "stack_block_given" if is_given else "stack_block_least", prod(size)
    block = Reason(code, size=" × ".join(map(str, size)), count=total)
    return [block, Reason("stack_missing", total=total, present=count, count=total - count)]


def _of_views(study: Study, cubes: Stack) -> tuple[list[str], list[Reason]]:
    kind, edge = study.asked.kind, study.asked.edge or 1
    views = {side: view_of(cubes, side) for side in study.sides}
    steps = [Reason("stack_view_size", view=view_name(side), count=len(view)) for side, view in views.items()]
    sizes = [len(view) for view in views.values()]
    if kind == "squares":
        return [str(sum(sizes))], steps
    if kind == "area":
        area = sum(sizes) * edge**2
        return [str(area)], [*steps, Reason("stack_area", edge=edge, area=area)]
    if kind == "alike":
        alike = sorted({side for pair in combinations(views, 2) if views[pair[0]] == views[pair[1]] for side in pair})
        said = Reason("stack_alike", views=list(map(view_name, alike))) if alike else Reason("stack_unlike")
        return alike or ["none"], [*steps, said]
    wanted = max(sizes) if kind == "largest" else min(sizes)
    return [side for side, view in views.items() if len(view) == wanted], steps


def view_name(side: str) -> Reason:
    return Reason(f"stack_view_{side}")
