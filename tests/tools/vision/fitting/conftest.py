import pytest


@pytest.fixture
def calls(monkeypatch):
    """Gives the list of a function's first arguments from then on."""

    def watch(module, name):
        seen, function = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: seen.append(args[0]) or function(*args))
        return seen

    return watch
