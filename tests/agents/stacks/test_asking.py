import pytest

from foldwise.agents.stacks.asking import SIDES, amount_in, asked_in, views_in

UNDERSTOOD = [
    ("Which of these is the plan view of the solid?", "view", {"sides": ("top",)}),
    ("Which diagram shows the front elevation of this shape?", "view", {"sides": ("front",)}),
    (
        "Seven equal cubes make this model. What does it look like from behind?",
        "view",
        {"sides": ("back",), "count": 7},
    ),
    ("what do you see when you look at the tower from the right", "view", {"sides": ("right",)}),
    ("Mia glued 6 cubes together. What does she see from above?", "view", {"count": 6, "glued": True}),
    ("Choose the correct top view of the given 3D figure.", "view", {"sides": ("top",)}),
    ("Which is the stack seen from the top, with the front at the bottom?", "view", {"sides": ("top",)}),
    ("Which is the side view of the stack?", "view", {"sides": ("left", "right")}),
    ("Which shape is seen in the direction of the arrow?", "view", {"sides": ("arrow",)}),
    ("A solid has $9$ unit cubes. Its left view is ( )\n<image1>\n\nFront\nA.\n\nB.", "view", {"sides": ("left",)}),
    ("Which of the following cannot be a view of the solid?", "view", {"sides": SIDES}),
    ("Which is not one of the three views of the solid?", "view", {"sides": ("front", "left", "top")}),
    ("如图是由5个大小相同的小正方体组成的几何体，则它的左视图是（ ）", "view", {"sides": ("left",), "count": 5}),
    ("用十二个同样的小立方块搭成如图的立体图形，从上面看到的形状图是（ ）", "view", {"sides": ("top",), "count": 12}),
    ("下面的几何体由六个棱长为1的正方体搭成，其主视图为（ ）", "view", {"count": 6, "edge": 1}),
    ("从正面看这个几何体，得到的平面图形是", "view", {"sides": ("front",)}),
    ("下列图形中，不是该几何体三视图的是（ ）", "view", {"sides": ("front", "left", "top")}),
    ("Count the number of cubes in the given figure.", "count", {}),
    ("How many unit cubes are needed to build this solid?", "count", {}),
    ("How many blocks are there in the pile altogether?", "count", {}),
    ("Find the total number of blocks in the figure.", "count", {}),
    ("how many cubes did tom use", "count", {}),
    ("数一数，图中一共有（ ）个小正方体。", "count", {}),
    ("这个立体图形是由几个小正方体搭成的？", "count", {}),
    ("How many cubes are there, including those that support others?", "count", {}),
    ("How many blocks are there, counting the hidden ones that support the others?", "count", {}),
    ("How many blocks are used? Include those needed to support the others.", "count", {}),
    ("How many cubes would it take to build this tower?", "count", {}),
    ("Count the blocks, including any which are hidden.", "count", {}),
    ("How many cubes are there? Include those that are hidden beneath the others.", "count", {}),
    ("Omar stacked some cubes. How many cubes did he use?", "count", {}),
    ("How many cubes must be added to turn it into a cuboid?", "missing", {"block": "cuboid"}),
    ("再补（ ）个小正方体就是一个长方体。", "missing", {"block": "cuboid"}),
    ("Find the volume of the solid in cubic units.", "volume", {"edge": 1}),
    ("Each cube has an edge of 3 cm. What is the volume in cm³?", "volume", {"edge": 3}),
    ("How many cubes are missing from the cuboid?", "missing", {"block": "cuboid"}),
    ("How many more cubes are needed to complete the 4 x 4 x 4 cube?", "missing", {"block": (4, 4, 4)}),
    ("What is the least number of cubes that must be added to make a cube?", "missing", {"block": "cube"}),
    ("How many cubes does Ali need to add to get a $3 \\times 2 \\times 4$ block?", "missing", {"block": (3, 2, 4)}),
    ("至少再添加（ ）个小正方体就能搭成一个大正方体。", "missing", {"block": "cube"}),
    ("要搭成一个长方体，至少还需要多少个这样的小正方体？", "missing", {"block": "cuboid"}),
    ("The solid is made of cubes with edges of 2 cm. What is its volume?", "volume", {"edge": 2}),
    ("The solid is made of unit cubes. What is the area of its top view?", "area", {"edge": 1, "sides": ("top",)}),
    ("How many squares are in the front view?", "squares", {"sides": ("front",)}),
    ("Which two of its three views are the same?", "alike", {}),
    ("如图，几何体由6个小正方体组成，其三视图中面积最小的是（ ）", "smallest", {"count": 6}),
    ("如图是由4个相同的小正方体搭成的几何体，它的三视图中完全相同的是（ ）", "alike", {"count": 4}),
]
NEIGHBOURS = [
    "How many cubes can you see?",
    "How many cubes are hidden?",
    "Count the cubes that hold up the others.",
    "How many cubes could there be?",
    "How many cubes are in each tower?",
    "How many cubes are glued to 3 cubes?",
    "How many more cubes does the cuboid have?",
    "The cubes have edges of 2 cm. What is the volume of each cube?",
    "The solid has edges of 2 cm and is made of small cubes. What is the volume?",
    "Some cubes cannot be seen. Which is the top view?",
    "The cubes are not glued. Which is the front view?",
    "Ann glued 2 cubes to it. Which is the front view?",
    "Choose the right view.",
    "它不是正方体，主视图是（ ）",
    "这些小正方体可以拼成几个正方体？",
    "How many cubes are in the bottom layer?",
    "How many grey cubes are there?",
    "How many cubes touch the floor?",
    "How many cubes have exactly two painted faces?",
    "At most how many cubes are in the stack?",
    "How many cubes need to be removed from the solid to make a cuboid?",
    "How many cubes were added to the cube?",
    "Some cubes were taken from the block. How many cubes are there?",
    "How many cubes are needed to build three such towers?",
    "How many cubes are needed to build the next figure?",
    "How many cubes can be added without changing the front view?",
    "One cube is removed. Which is the front view?",
    "Ben puts a cube on the tower. Which is the front view?",
    "The solid is turned upside down. Which is its top view?",
    "Which option shows the front view and the top view?",
    "Which is the mirror image of the front view?",
    "What is the perimeter of the top view?",
    "What is the surface area of the solid made of unit cubes?",
    "The cubes have edges of 1 dm. What is the volume in cubic cm?",
    "Which cube can be folded from the net, seen from the front?",
    "将正方体①移走后，所得几何体的主视图是（ ）",
    "图中能看到几个小正方体？",
    "至少拿走几个小正方体就能变成一个长方体？",
    "第二层有几个小正方体？",
    "最多还需要多少个小正方体？",
]


@pytest.mark.parametrize(("question", "kind", "facts"), UNDERSTOOD)
def test_wordings_are_understood_in_full(question, kind, facts):
    asked = asked_in(question, {})
    assert (asked.kind, asked.goal.doubt) == (kind, None)
    assert {name: getattr(asked, name) for name in facts} == facts
    assert (asked.goal.polarity == "cannot") == any(word in question for word in ("not", "不是"))


@pytest.mark.parametrize("question", NEIGHBOURS)
def test_near_neighbours_are_passed_over_or_doubted(question):
    asked = asked_in(question, {})
    assert asked is None or asked.goal.doubt


def test_choices_name_amounts_and_views():
    assert amount_in("12 cm2") == amount_in("12") == ["12"]
    assert views_in("The front view and the top view") == views_in("主视图和俯视图") == ["front", "top"]
    assert views_in("All three views are different") == ["none"]
    assert views_in("The front view is larger") is None
