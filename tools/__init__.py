"""Tools for maintainers. Run them from the project's root, as `python -m tools.NAME`."""
