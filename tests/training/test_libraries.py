"""What `PolicyTrainer` assumes of TRL. Run this and test_training.py before raising TRL's bound in pyproject.toml."""

import inspect
import tomllib
from importlib.metadata import version

from packaging.requirements import Requirement
from trl import GRPOTrainer

from foldwise.training.grpo import PolicyTrainer


def test_one_private_method_is_overridden_and_trl_still_has_it():
    private = [name for name in vars(PolicyTrainer) if name.startswith("_") and not name.endswith("__")]
    assert private == ["_generate_single_turn"]
    parameters = list(inspect.signature(GRPOTrainer._generate_single_turn).parameters)
    # Only the prompts are cut into parts, so any new argument with an entry for each prompt would be wrong.
    assert parameters == ["self", "prompt_ids", "images", "multimodal_fields", "num_generations", "has_tool_images"]


def test_no_newer_trl_than_the_tested_one_can_be_installed(request):
    project = tomllib.loads((request.config.rootpath / "pyproject.toml").read_text("utf-8"))["project"]
    (allowed,) = (r.specifier for r in map(Requirement, project["optional-dependencies"]["train"]) if r.name == "trl")
    major, minor = map(int, version("trl").split(".")[:2])
    assert version("trl") in allowed and f"{major}.{minor + 1}" not in allowed
