import pytest

from foldwise.agents.faces.outlines import questions
from foldwise.agents.faces.outlines.solid_names import in_chinese, spell_solid
from foldwise.report.words import chinese
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason

NAMES = " A. Cone B. Cube C. Triangular prism"
READERS = questions.about_solid, questions.about_seams, questions.about_squares


def understood(reader, question):
    ask = reader(Case(question=question))
    assert ask is not None
    assert ask.goal.doubt is None
    return ask


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("What solid does this net fold into?", ""),
        ("Name the 3D shape that this net makes.", ""),
        ("Write down the mathematical name of the solid.", ""),
        ("Here is the net of a 3-D shape. What is the name of the shape?", ""),
        ("what 3d shape is this the net of", ""),
        ("The diagram is a net of which figure?", ""),
        ("Identify the solid that can be formed by folding the net below.", ""),
        ("Which type of prism can be made from the net?", ""),
        ("This is the net of a ____." + NAMES, ""),
        ("The net is cut out and folded along the dotted lines. Which of the following is obtained?" + NAMES, ""),
        ("A plane figure is given. After folding, the resulting geometric body is ( )\n<image1>" + NAMES, ""),
        ("Which solid corresponds to the surface development in the figure?" + NAMES, ""),
        ("如图是某几何体的展开图，该几何体是（ ）A. 圆锥 B. 三棱柱 C. 长方体", ""),
        ("一个几何体的表面展开图如图所示，则这个几何体的名称是____。", ""),
        ("将如图所示的图形沿虚线折叠，能围成的立体图形是（ ）A. 圆柱 B. 四棱锥", ""),
        ("下图是什么立体图形的展开图？", ""),
        ("How many faces does this solid have?", "faces"),
        ("When the net is folded, how many edges will the solid have?", "edges"),
        ("Find the number of vertices of the polyhedron made from this net.", "vertices"),
        ("How many corners has the prism?", "vertices"),
        ("How many faces, edges and vertices does the 3D shape have?", "faces edges vertices"),
        ("The solid folded from the net has ___ vertices and ___ faces.", "vertices faces"),
        ("如图是一个几何体的展开图，这个几何体有几条棱？", "edges"),
        ("把它折成立体图形后，共有____个面，____条棱，____个顶点。", "faces edges vertices"),
        ("该展开图围成的几何体的顶点数是（ ）", "vertices"),
    ],
)
def test_names_and_counts_are_understood(question, parts):
    ask = understood(questions.about_solid, question)
    assert (ask.parts, ask.is_summed, ask.is_of_solid) == (parts.split(), False, True)


def test_a_sum_of_counts_and_the_flat_net_are_told_apart():
    assert understood(
        questions.about_solid, "What is the sum of the numbers of faces and edges of the solid?"
    ).is_summed
    assert not understood(questions.about_solid, "How many edges does the net have?").is_of_solid
    assert not understood(questions.about_solid, "How many corners are there on this net of a cube?").is_of_solid


@pytest.mark.parametrize(
    ("question", "names", "of_edges"),
    [
        ("Which point meets A when the net is folded?", "a", False),
        ("When folded into a cube, which two other corners will touch corner $P$?", "p", False),
        ("The net is folded to make a cuboid. Which vertices meet at vertex E?", "e", False),
        ("which letters end up at the same vertex as k", "k", False),
        ("After the box is restored, point $B$ coincides with point ____.", "b", False),
        ("将展开图折成正方体后，与点A重合的点是____。", "a", False),
        ("如图是长方体的展开图，折叠后点N与哪些点重合？", "n", False),
        ("把它折成纸盒，和M点重合的两个点是（ ）", "m", False),
        ("Which edge will be glued to edge AB?", "a b", True),
        ("When the net is folded, which side joins side IN?", "i n", True),
        ("Which segment coincides with $CD$ after folding the prism?", "c d", True),
        ("The net is folded into a pyramid. Which edge meets the edge marked 3?", "3", True),
        ("Name the edge that is attached to side y when the net is folded.", "y", True),
        ("折叠成正方体后，与线段EF重合的线段是哪一条？", "e f", True),
        ("围成三棱柱后，②号边与哪条边重合？", "2", True),
    ],
)
def test_corners_and_edges_are_understood(question, names, of_edges):
    ask = understood(questions.about_seams, question)
    assert (ask.names, ask.of_edges) == (names.split(), of_edges)


@pytest.mark.parametrize(
    ("question", "flags"),
    [
        ("Which square should be cut off so that the remaining squares form a cube net?", ""),
        ("Tom has a figure of seven squares. Which one does he need to take away to get the net of a cube?", ""),
        ("Which square cannot be removed if the rest is to fold into a cube?", "barred"),
        ("In how many ways can one square be removed to leave the net of a cube?", "counts"),
        ("Which square must be removed to make a box without a lid?", "open"),
        ("Where can the sixth square be added to complete the net of a cube?", "adds"),
        ("This net of a cube has one face missing. In which position could it be placed?", "adds"),
        ("In which of the places 1, 2, 3 and 4 can a square not be added to make a cube?", "adds barred"),
        ("How many ways are there to add one more square to get a cube net?", "adds counts"),
        ("Which lettered square, added to the grey ones, gives an open-topped box?", "adds open"),
        ("Which of the dashed squares, together with the shaded squares, will not fold into a cube?", "adds barred"),
        ("如图，剪去一个小正方形，使剩下的部分恰好能折成一个正方体，应剪去的是（ ）", ""),
        ("将7个小正方形中的一个剪去，使余下的部分能折成正方体，不能剪去的小正方形的序号是____", "barred"),
        ("在图中添加一个小正方形，使它能折成一个正方体，共有____种添法。", "adds counts"),
        ("将一个正方形添加在①②③④的某一位置，所组成的图形不能围成正方体的位置是（ ）", "adds barred"),
        ("从其余的小正方形中再选一个，与阴影部分一起折成无盖的正方体盒子，有几种选法？", "adds counts open"),
    ],
)
def test_adding_and_removing_are_understood(question, flags):
    ask = understood(questions.about_squares, question)
    found = {"adds": ask.adds, "counts": ask.counts, "open": ask.is_open, "barred": ask.is_barred}
    assert {name for name, is_set in found.items() if is_set} == set(flags.split())


@pytest.mark.parametrize(
    ("question", "polarity"),
    [
        ("Which of these is the net of a lidless box?", "can"),
        ("Which figure will not fold into a cube without a top?", "cannot"),
        ("下列图形中，不能折成无盖正方体盒子的是（ ）", "cannot"),
    ],
)
def test_open_boxes_take_the_wording_of_closed_ones(question, polarity):
    goal = questions.about_open_nets(Case(question=question))
    assert (goal.polarity, goal.doubt) == (polarity, None)


@pytest.mark.parametrize(
    "question",
    [
        "Which cube can be folded from this net?",
        "Which of these solids can be made from the net?",
        "Which solid cannot be made from this net?" + NAMES,
        "Two of these nets are glued together. What solid do they make?",
        "What solid is left when one corner is cut off?",
        "What shape is the base of the solid?",
        "What shape does the front view have?",
        "How many faces can you see?",
        "How many faces are triangles?",
        "How many faces does the solid have that are square?",
        "How many edges must be cut to unfold the solid?",
        "How many edges of the solid are folds?",
        "What is the number of faces of the solid that are shown?",
        "What is the number of edges in the net that must be folded?",
        "How many more edges than faces does the solid have?",
        "How many faces does the solid have if one is removed?",
        "这个几何体有几个面是三角形？",
        "至少要剪开几条棱？",
        "Which point does not coincide with point A?",
        "Which point is farthest from the point that meets A?",
        "Which faces meet at point A?",
        "Which edges meet at vertex A?",
        "Which points are joined to point A?",
        "Which edge is opposite the edge that meets AB?",
        "Does point A coincide with point B?",
        "Which edge meets edge AB at a right angle?",
        "Which edges meet edge AB at a corner?",
        "与点A不重合的点是",
        "与棱AB平行的棱和哪条边重合？",
        "Which two squares can be removed so that the rest folds into a cube?",
        "Which square can be added to make a cube, so that it is opposite the star?",
        "Which square can be removed so that the rest cannot fold into a cube?",
        "How many different nets of a cube can be made by adding a square?",
        "How many squares must be added to make a cube?",
        "How many squares must be removed to leave the net of a cube?",
        "Which square must be moved to make a cube?",
        "Remove one square and add it in another place to make a cube. Which one?",
        "Which face is on top when square 3 is removed and the cube is folded?",
        "Square 3 is removed. Can the rest be folded into a cube?",
        "Can a square be added so that the figure folds into a cube?",
        "添加一个正方形后能折成正方体的概率是多少？",
        "至少添加几个正方形才能折成正方体？",
        "还需要添加几个正方形，能折成正方体？",
        "One square is removed to make a cube. Which squares remain?",
        "In how many ways can a square be added below to make a cube net?",
        "Which edges meet at A?",
        "How many edges does the solid have? Give its score.",
    ],
)
def test_near_neighbours_are_never_understood(question):
    asks = [reader(Case(question=question)) for reader in READERS]
    assert all(ask is None or ask.goal.doubt for ask in asks)


@pytest.mark.parametrize(
    ("reader", "wording"),
    [
        (questions.about_solid, Reason("ask_name_solid")),
        (questions.about_solid, Reason("ask_count_vertices")),
        (questions.about_seams, Reason("ask_corners_meet", name="E")),
        (questions.about_seams, Reason("ask_edges_meet", name="AT")),
        (questions.about_seams, Reason("ask_edges_meet", name="12")),
        (questions.about_squares, Reason("ask_remove_square")),
        (questions.about_squares, Reason("ask_add_square", solid="cube")),
        (questions.about_squares, Reason("ask_count_places", solid="open_box")),
    ],
)
def test_generated_wordings_mean_the_same_in_chinese(reader, wording):
    asks = [vars(understood(reader, text)) for text in (str(wording), chinese(wording))]
    for key in asks[0].keys() - {"solids", "in_chinese"}:
        assert asks[0][key] == asks[1][key], key


@pytest.mark.parametrize(
    ("choice", "name"),
    [
        ("Quadrangular pyramid", "quadrilateral_pyramid"),
        ("a square-based pyramid", "square_pyramid"),
        ("Three-sided prism", "triangular_prism"),
        ("Rectangular solid", "cuboid"),
        ("Tetrahedron", "triangular_pyramid"),
        ("Regular hexagonal prism", "regular_hexagonal_prism"),
        ("Right circular cone", "cone"),
        ("正四棱柱", "square_prism"),
        ("直三棱柱", "right_triangular_prism"),
        ("圆柱体", "cylinder"),
        ("Oblique prism", None),
        ("Two cubes", None),
    ],
)
def test_a_choice_is_spelt_as_a_name(choice, name):
    assert spell_solid(choice) == (name and [name])


def test_a_chinese_answer_uses_the_school_name():
    assert [in_chinese(name) for name in ("square_pyramid", "cuboid", "cone")] == ["四棱锥", "长方体", "圆锥"]
