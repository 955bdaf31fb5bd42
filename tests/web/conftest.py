from .serving import browser, page

__all__ = ["browser", "page"]
