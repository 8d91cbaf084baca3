"""Net to solid, solid to net, net to net, and which figure is a net."""

from foldwise.agents.families.family import Family, Topic
from foldwise.agents.geometry.glued import with_stated_cubes
from foldwise.agents.geometry.matches import with_models
from foldwise.agents.pages import page_in
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE, Scene
from foldwise.tools.questions import parse_question
from foldwise.tools.vision.fitting.dust import with_dust
from foldwise.tools.vision.fitting.parts import read_page, read_pictures
from foldwise.tools.vision.fitting.scribbles import with_scribbles


class Folding(Family):
    tasks = ("net_to_solid", "solid_to_net", "net_to_net", "odd_net", "valid_net", "lone_net")
    folds = has_roles = True
    generator = "foldwise.evals.generators.nets"
    settings = ("solids", "textures", "cameras", "faults", "habits", "icons", "scale")
    worksheet_solids = ("cube",)
    report = "foldwise.report.nets"
    topics = {
        "cubes": Topic("Cubes", {"solids": "cube"}),
        "solids": Topic(
            "Other solids", {"solids": ("tetrahedron", "octahedron", "cuboid", "square_pyramid", "triangular_prism")}
        ),
        "unfolding": Topic("Find the net", {"solids": "cube", "questions": "solid_to_net"}),
    }

    def claim(self, case: Case) -> float:
        """Only the search for a net can tell, and it is slow, so a family with a quick sign goes first."""
        return 0.5

    def read(self, case: Case) -> Scene | str:
        pictures, goal = case.pictures, case.goal
        if pictures.image:
            found = read_page(page_in(case, pictures.image), goal)
        else:
            reference = page_in(case, pictures.reference) if pictures.reference else None
            options = {label: page_in(case, digest) for label, digest in pictures.options.items()}
            found = read_pictures(reference, options, goal)
        if not isinstance(found, Scene):
            return found
        scene = with_scribbles(found)
        scene = with_dust(scene, page_in(case, pictures.image)) if pictures.image else scene
        return with_models(with_stated_cubes(scene, goal))

    def goal(self, case: Case, scene: Scene) -> Goal | None:
        return parse_question(case.question, case.choices, of_nets=True) if scene.compares_nets else None

    def describe(self, case: Case) -> str | None:
        if (topology := case.topology.get(REFERENCE)) is None:
            return None
        pairs = [Reason("pair", a=a, b=b) for a, b in topology.opposite]
        side = Reason("pattern_inside") if case.goal.inside else ""
        opposite = Reason("opposite_pairs", pairs=pairs) if pairs else ""
        return Reason("net_folds", solid=topology.solid, side=side, opposite=opposite)

    def tally(self, scene: Scene) -> str:
        solid = scene.reference.readings[0].solid if scene.reference and scene.reference.readings else "solid"
        return Reason(f"read_{scene.task}", solid=solid, count=len(scene.options))
