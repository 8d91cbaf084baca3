"""The settings of a training run."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from foldwise.agents.steps.network import Architecture
from foldwise.schema.errors import ConfigurationError, needs_extra


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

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


def load_recipe(path: Path) -> Recipe:
    with needs_extra("train"):
        import yaml
    try:
        # From bytes, PyYAML detects a byte-order mark and UTF-16 by itself.
        return Recipe.model_validate(yaml.safe_load(path.read_bytes()))
    except OSError as error:
        raise ConfigurationError(f"{path}: cannot be read ({error.strerror})") from None
    except yaml.YAMLError as error:
        raise ConfigurationError(f"{path}: is not valid YAML ({' '.join(str(error).split())})") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'the recipe'}: {fault['msg']}" for fault in error.errors())
        raise ConfigurationError(f"{path}: {'; '.join(faults)}") from None
