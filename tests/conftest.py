import pytest
from hypothesis import settings

# Every property test draws the same examples on each run, however slow the machine.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Spread the whole suite over the cores, but run chosen files in this process, which starts faster."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


def pytest_collection_modifyitems(config, items):
    if config.option.markexpr != "install":
        items[:] = [item for item in items if not item.get_closest_marker("install")]


@pytest.fixture
def headless():
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    yield
    plt.close("all")
