import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from foldwise import ConfigurationError, PuzzleError
from foldwise.tools.vision import store


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path))


def plain(level, size=(6, 4)):
    return Image.new("RGB", size, (level, 1, 2))


def crowd_out():
    for level in range(store.RECENT):
        store.add(plain(level, (3, 3)))
    gc.collect()


def test_equal_pixels_share_one_picture(tmp_path):
    plain(7).save(tmp_path / "same.bmp")
    picture = store.add(plain(7))
    assert store.add(tmp_path / "same.bmp") is picture is store.get(picture.digest)
    assert len({picture.digest, store.add(plain(8)).digest, store.add(plain(7, (4, 6))).digest}) == 3
    assert not picture.pixels.flags.writeable


def test_a_picture_lives_while_it_is_held_or_recent():
    held = store.add(plain(1))
    dropped = weakref.ref(store.add(plain(2)))
    digest = dropped().digest
    crowd_out()
    assert dropped() is None and store.get(held.digest) is held
    with pytest.raises(PuzzleError, match="solve the sample again"):
        store.get(digest)


def test_a_persisted_picture_comes_back_unless_it_is_damaged_or_newer():
    path = store.persist(store.add(plain(3)))
    crowd_out()
    assert store.get(path.stem).pixels[0, 0].tolist() == [3, 1, 2]
    crowd_out()
    plain(4).save(path)
    with pytest.raises(PuzzleError, match="damaged"):
        store.get(path.stem)
    path.parent.rename(path.parent.with_name("v99"))
    with pytest.raises(PuzzleError, match="newer Foldwise"):
        store.get(path.stem)


def test_a_digest_is_no_path():
    with pytest.raises(PuzzleError, match="not a picture's digest"):
        store.get("../other")


def test_an_unwritable_cache_names_the_setting(tmp_path):
    (tmp_path / "pictures").touch()
    with pytest.raises(ConfigurationError, match="FOLDWISE_CACHE"):
        store.persist(store.add(plain(5)))


def test_threads_get_their_own_pictures(tmp_path):
    def round_trip(k):
        picture = store.add(plain(k % 40))
        store.persist(picture)
        return store.get(picture.digest) is picture and picture.pixels[0, 0, 0] == k % 40

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(round_trip, range(200)))
    assert len(list(tmp_path.glob("pictures/*/*"))) == 40
