from PIL import Image

from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.stacks.reading import stack_in
from foldwise.tools.vision.page.reading import page_of


def read_stack(pixels):
    """Afresh, whatever was read from the same pixels before."""
    picture = store.add(Image.fromarray(pixels))
    picture.memo.clear()
    return stack_in(page_of(picture).whole)
