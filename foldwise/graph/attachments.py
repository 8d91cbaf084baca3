"""Pictures as LangSmith attachments. The state holds only digests, so this is the one copy in a trace."""

import re
from collections.abc import Iterable

from langsmith import get_current_run_tree
from langsmith.schemas import Attachment

from foldwise.schema.case import Pictures
from foldwise.tools.environment import traced_pictures
from foldwise.tools.vision import store

ATTACHED = "pictures_attached"
"""In a run's metadata, it says that another run holds this puzzle's pictures."""


def attachments(pictures: Iterable[tuple[str, store.Picture]]) -> dict[str, Attachment]:
    """The pixels, and so no file's name or EXIF. A name becomes part of a form field's, which takes few characters."""
    found: dict[str, Attachment] = {}
    for position, (label, picture) in enumerate(pictures):
        name = label if re.fullmatch(r"[A-Za-z0-9]+", label) else f"picture_{position + 1}"
        found[name] = Attachment(mime_type="image/png", data=picture.png())
    return found


def attach_pictures(pictures: Pictures) -> None:
    """To the node that is running, if it is traced and they were asked for."""
    run = get_current_run_tree()
    if run is not None and traced_pictures() and not run.metadata.get(ATTACHED):
        named = {"image": pictures.image, "reference": pictures.reference, **pictures.options}
        found = attachments((name, store.get(digest)) for name, digest in named.items() if digest)
        run.attachments = found  # type: ignore[assignment]
