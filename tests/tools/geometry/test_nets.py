import math

import numpy as np
import pytest

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.folding import fold, net_graph
from foldwise.tools.geometry.nets import nets_of, outline, unfold

CUBE = make_solid("cube")


@pytest.mark.parametrize("kind", KINDS)
def test_an_unfolded_solid_folds_up_again(kind):
    solid = make_solid(kind)
    for hinges in nets_of(kind)[:: math.ceil(len(nets_of(kind)) / 8)]:
        assert fold(net_graph([face * np.exp(0.7j) + 3 for face in unfold(solid, hinges)]), solid)


def test_a_net_does_not_fold_into_a_box_of_other_proportions():
    net = net_graph(unfold(make_solid("cuboid", (2, 3)), nets_of("cuboid")[0]))
    assert fold(net, make_solid("cuboid", (3, 2)))
    assert not fold(net, make_solid("cuboid", (2, 2.5)))


@pytest.mark.parametrize("hinges", nets_of("cube"))
def test_the_cut_sides_run_once_around_all_the_faces(hinges):
    faces = unfold(CUBE, hinges)
    corners = np.array([faces[f][k] for f, k in outline(CUBE.faces, hinges)])
    assert len(corners) == 14 and polygons.area(corners.conj()) == pytest.approx(6)
