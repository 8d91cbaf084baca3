import pytest

from foldwise.training import Data, collect_states

HARD = {"difficulties": ["hard"], "faults": ["turned", "mirrored"], "solids": ["cube"], "questions": ["can"]}
PUZZLES = 5


@pytest.fixture(scope="session")
def states_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("states")


@pytest.fixture(scope="session")
def states(states_folder):
    return collect_states(Data(generate=HARD), "train", PUZZLES, states_folder / "train")
