"""The settings of a training run."""

from pydantic import Field, PositiveFloat, PositiveInt

from foldwise.agents.steps.network import Architecture
from foldwise.training.recipe_file import Section


class Recipe(Section):
    seed: int = Field(0, ge=0, lt=2**32)
    device: str = "cpu"
    train_solids: PositiveInt
    validation_solids: PositiveInt
    test_solids: PositiveInt
    epochs: PositiveInt
    batch_size: int = Field(ge=2)
    learning_rate: PositiveFloat
    pretrained_encoder: str | None = None
    """A ResNet's folder or Hugging Face name. Its shape must be that of `network`."""
    network: Architecture = Architecture()
