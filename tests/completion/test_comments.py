from foreword import Position
from foreword.text.markup import detect_document_markup

SOURCE = 'def flush_pending(retryBudget):\n    password = "zorbalix"\n\n# Call '


def get_suggestions_after_typing(draft, typed):
    start = draft.end
    draft.edit(start, start, typed)
    texts = [suggestion.text for suggestion in draft.suggest(draft.end)]
    draft.edit(start, draft.end, "")
    return texts


def test_comment_completes_current_identifiers(predictor):
    draft = predictor.open(SOURCE, detect_document_markup("python", ""))
    assert "flush_pending" in get_suggestions_after_typing(draft, "flu")
    assert get_suggestions_after_typing(draft, "flush_p") == ["flush_pending"]
    assert get_suggestions_after_typing(draft, "retryB")[0] == "retryBudget"
    assert "zorbalix" not in get_suggestions_after_typing(draft, "zorb")

    draft.edit(Position(0, 10), Position(0, 17), "queued")
    assert [text for text in get_suggestions_after_typing(draft, "flush_") if "_" in text] == ["flush_queued"]
