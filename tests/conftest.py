import pytest


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Spread the whole suite over the cores, but run chosen files in this process, which starts faster."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None
