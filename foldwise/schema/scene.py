"""What was read from the pictures. Coordinates are pixels of the stored picture, x right and y down."""

from pydantic import BaseModel, Field

from foldwise.schema.mesh import Mesh
from foldwise.schema.reason import Reasoned, Text

Point = tuple[float, float]


REFERENCE = "reference"
"""Stands where an option's label would, for the figure that the options are compared with."""

POLYHEDRON = "polyhedron"
"""The name of a solid that was folded from its net, with no catalogue."""
CURVED = ("cylinder", "cone")
"""Their meshes are narrow facets, which are no faces to number or compare."""


class Patch(BaseModel):
    """Where a picture shows one face of the solid."""

    face: int
    """Index into the faces of the reading's mesh."""
    corners: list[Point]
    """One for each vertex of that face, in the same order."""
    behind: list[list[Point]] = Field(default_factory=list)  # A default of [] is deep-copied, at thrice the cost.
    """The outlines of the faces that hide part of it, on a solid that is not convex."""


class Reading(Reasoned):
    """One way to see a figure as a net or a view of a solid."""

    solid: str
    """The solid's name. Without a `mesh`, it must be a key of `tools.geometry.catalogue.KINDS`."""
    shape: list[float] = Field(default_factory=list)
    """That kind's proportions."""
    mesh: Mesh | None = None
    patches: list[Patch]
    """A net's are in reading order, which numbers its faces from 1. A face split into flaps has several."""
    misfit: float = 0.0
    """How badly this explains the drawing: 0 is perfect, and from 1 it is in doubt."""
    pen: float = 1.0
    """Width of the outline."""
    sheet: list[Point] = Field(default_factory=list)
    """Outline of the paper, for a net whose patches are not all whole."""
    hidden_edges: list[tuple[Point, Point]] = Field(default_factory=list)
    """Edges at the back of a view, where they are drawn dashed across its faces."""
    unmatched: bool = False
    """Whether this view of a curved solid, or its net, has a pattern. Only their shapes are compared."""
    ruling: list[int] = Field(default_factory=list)
    """For the net of a box that is ruled into squares, how many lie along each edge."""
    glued: bool = False
    """Whether those squares were found to be the sides of plain coloured cubes, as the question says."""
    flaw: Text | None = None
    """Why this net does not fold into the solid, or why this view is not of it."""

    @property
    def numbers(self) -> dict[int, int]:
        """Each face's number on the net."""
        return {face: k + 1 for k, face in enumerate(dict.fromkeys(patch.face for patch in self.patches))}


class Scribble(BaseModel):
    """A stroke that someone drew over a figure, such as a tick."""

    points: list[Point]
    width: float


class Figure(BaseModel):
    picture: str
    """Digest in the picture store."""
    box: tuple[int, int, int, int]
    """Left, top, right, bottom."""
    paper: tuple[int, int, int] = (255, 255, 255)
    """The colour around it."""
    light: Point = (0.0, 0.0)
    """The share by which the paper brightens with each pixel to the right and down, as it does in a photograph."""
    readings: list[Reading] = Field(default_factory=list)
    """Best first; empty when the figure was found but not understood."""
    scribbles: list[Scribble] = Field(default_factory=list)
    """They are painted out of its faces."""


class Scene(Reasoned):
    task: str
    """One of a family's `tasks`, such as net_to_solid or steps."""
    reference: Figure | None = None
    givens: list[Figure] = Field(default_factory=list)
    """Where the puzzle gives several figures, such as three views of a die, those after the `reference`."""
    options: dict[str, Figure] = {}
    doubt: Text | None = None
    """Why the layout may be misread. A scene in doubt is never `solved`."""
    models: list[tuple[str, tuple[int, int, int, int]]] = Field(default_factory=list)
    """For odd_net, by picture and box: the option that all are held against, and the one that it is held against."""

    @property
    def is_lone(self) -> bool:
        """Whether the picture shows a figure and no options."""
        return not self.options

    @property
    def compares_nets(self) -> bool:
        """Then each option stands where a view would, as one that shows every face."""
        return self.task in ("net_to_net", "odd_net")

    def model_for(self, option: str) -> str | None:
        """The other option that this one is held against."""
        if option not in self.options:
            return None
        others = [(label, (each.picture, each.box)) for label, each in self.options.items() if label != option]
        return next((label for model in self.models for label, place in others if place == model), None)

    def net(self, option: str) -> Figure | None:
        if self.task == "odd_net":
            return self.options.get(self.model_for(option) or "")
        return self.reference if self.task in ("net_to_solid", "net_to_net", "lone_net") else self.options.get(option)

    def is_net(self, label: str) -> bool:
        """Whether the figure with this label, or `REFERENCE`, is one."""
        return self.compares_nets or self.net(label) is (self.options.get(label) or self.reference)

    def view(self, option: str) -> Figure | None:
        if self.compares_nets:
            return self.options.get(option)
        return {"net_to_solid": self.options.get(option), "solid_to_net": self.reference}.get(self.task)
