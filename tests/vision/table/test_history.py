"""A history of words: a letter is laid for 3, and lifted or replaced for 4."""

from vision.table.history import Change, History


def seeing(view):
    def explain(state):
        same = max(length for length in range(len(state) + 1) if view.startswith(state[:length]))
        oddity = 4.0 * (len(state) - same)
        return Change(view, view, oddity + 3.0 * (len(view) - same), oddity)

    return explain


def test_a_laid_card_counts_at_once_and_a_lifted_one_when_that_has_lasted():
    history = History("CA", "CA")
    history.see(1.0, seeing("CAT"))
    assert history.state == "CAT"
    history.see(30.0, seeing("CA"))
    assert (history.state, history.waits) == ("CAT", True)
    history.see(31.0, seeing("CA"))
    assert (history.state, history.waits) == ("CA", False)


def test_a_passing_view_is_skipped_and_a_lasting_one_is_not():
    for seconds, explained_from in ((2, "CAT"), (40, "C")):
        history = History("CAT", "CAT")
        history.see(0.0, seeing("C"))
        history.see(1.0, seeing("C"))
        best = history.see(1.0 + seconds, lambda state: Change(state, "CATS", seeing("CATS")(state).cost))
        assert best.state == explained_from
