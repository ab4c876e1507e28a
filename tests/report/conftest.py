from editors.conftest import browser

__all__ = ["browser"]
