from editor_session import Session


def test_learned_misspelling_is_not_offered_but_a_learned_name_is():
    with Session() as session:
        for index, text in enumerate(
            ["I did not recieve it from Quorblex. ", "We did not recieve a bill by Quorblex. "]
        ):
            buffer = session.open_buffer(f"/notes/{index}.txt")
            buffer.type_text(text)
            buffer.save()
    with Session() as session:
        labels = session.get_labels("I did not rec")
        assert labels[0] == "receive"
        assert "recieve" not in labels
        assert session.get_labels("Ask Quorbelx")[0] == "Quorblex"
