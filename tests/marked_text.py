"""A `Draft` created from text in which ▮ marks the cursor."""

from foreword import Position, Syntax


class MarkedDraft:
    def __init__(self, predictor, text, syntax=Syntax.MARKDOWN):
        self.before, self.after = text.split("▮")
        self.draft = predictor.open(self.before + self.after, syntax)

    @property
    def cursor(self):
        return Position(self.before.count("\n"), len(self.before.rpartition("\n")[2]))

    def type_keys(self, keys):
        self.draft.edit(self.cursor, self.cursor, keys)
        self.before += keys
        return self

    def get_ghost_text(self):
        ghost = self.draft.ghost(self.cursor)
        assert not ghost or (self.before.endswith(ghost.typed) and ghost.text.startswith(ghost.typed))
        return ghost.text[len(ghost.typed) :] if ghost else ""

    def list_completed_texts(self):
        """Return the document text that would result from accepting each suggestion in the list."""
        return [
            self.before.removesuffix(suggestion.typed) + suggestion.text + self.after.removeprefix(suggestion.rest)
            for suggestion in self.draft.suggest(self.cursor)
        ]
