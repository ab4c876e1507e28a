"""The exception type for user-facing errors."""


class ForewordError(Exception):
    """Invalid input or configuration. The message names the cause and, if there is one, the fix."""
