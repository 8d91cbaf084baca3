"""What retrieval hands to a model."""

from pydantic import BaseModel

from foldwise.schema.topology import Topology


class Exemplar(BaseModel):
    """A numbered net with the same structure as the puzzle's, and its computed topology."""

    net: int
    """Index into `nets_of(topology.solid)`."""
    hash: str
    topology: Topology


class Rule(BaseModel):
    name: str
    type: list[str]
    """The kinds of solid that it holds for."""
    condition: str
    conclusion: str
    keywords: list[str]
