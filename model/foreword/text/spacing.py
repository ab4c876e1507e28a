"""The deferred space: after a whole accept, the editor inserts a space before a letter or digit that is typed next.

See "The space after an accept" in docs/settings.md.
"""


def should_defer_space(accepted_text: str) -> bool:
    """Return whether accepting all of `accepted_text` sets `is_space_pending`."""
    return bool(accepted_text) and not accepted_text[-1].isspace()


def should_insert_deferred_space(typed_character: str) -> bool:
    """Return whether a pending space is inserted before `typed_character`. Any other input discards that space."""
    return typed_character.isalnum()


def is_deferred_space(text: str, offset: int) -> bool:
    """Return whether `text[offset]` is a space that the editor would insert after an accept that ends at `offset`."""
    return (
        text.startswith(" ", offset)
        and should_defer_space(text[offset - 1 : offset])
        and should_insert_deferred_space(text[offset + 1 : offset + 2])
    )
