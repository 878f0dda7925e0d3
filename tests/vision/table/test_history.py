"""A history of words: a letter is laid for 3, and lifted or replaced for 4."""

from vision.table.history import Change, History


def seeing(view, patience=0.0):
    def explain(state):
        same = max(length for length in range(len(state) + 1) if view.startswith(state[:length]))
        oddity = 4.0 * (len(state) - same)
        return Change(view, view, oddity + 3.0 * (len(view) - same), oddity, patience)

    return explain


def test_a_laid_card_counts_at_once_and_a_lifted_one_when_that_has_lasted():
    history = History("CA", "CA")
    history.see(1.0, seeing("CAT"))
    assert history.state == "CAT"
    history.see(30.0, seeing("CA"))
    assert (history.state, history.waits) == ("CAT", True)
    history.see(31.0, seeing("CA"))
    assert (history.state, history.waits) == ("CA", False)


def test_a_change_may_ask_for_more_patience_but_a_photograph_has_none():
    history = History("CA", "CA")
    history.see(1.0, seeing("CAT", patience=5))
    history.see(5.0, seeing("CAT", patience=5))
    assert history.state == "CA"
    history.see(5.0, seeing("CAT", patience=5), at_once=True)
    assert history.state == "CAT"


def test_a_passing_view_is_skipped_and_a_lasting_one_is_not():
    for seconds, explained_from in ((2, "CAT"), (40, "C")):
        history = History("CAT", "CAT")
        history.see(1.0, seeing("C"), at_once=True)
        best = history.see(1.0 + seconds, lambda state: Change(state, "CATS", seeing("CATS")(state).cost))
        assert best.state == explained_from


def test_recent_states_are_those_that_held_after_a_time():
    history = History("C", "C")
    history.see(1.0, seeing("CA"))
    history.see(9.0, seeing("CAT"))
    assert (history.since(0.5), history.since(5.0), history.since(10.0)) == (["C", "CA", "CAT"], ["CA", "CAT"], ["CAT"])
