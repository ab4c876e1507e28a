"""SOCKS proxy support for `foreword download`."""

import os
from importlib.util import find_spec

_PROXY_VARIABLES = ("all_proxy", "http_proxy", "https_proxy")


def normalize_socks_variables() -> None:
    """Rewrite the URL scheme `socks`, which GNOME exports and the HTTP client rejects, in the environment."""
    for name in _find_socks_variables():
        os.environ[name] = os.environ[name].replace("socks://", "socks5h://", 1)


def is_socks_library_missing() -> bool:
    """Return whether a SOCKS proxy is set and its client library is missing. Running the model does not need it."""
    return bool(_find_socks_variables()) and not find_spec("socksio")


def _find_socks_variables() -> list[str]:
    return [name for name, url in os.environ.items() if name.lower() in _PROXY_VARIABLES and url.startswith("socks")]
