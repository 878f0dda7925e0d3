from fnmatch import fnmatchcase

from hypothesis import given, settings
from hypothesis import strategies as st

from companion.words.patterns import PatternIndex


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.text("ABC", min_size=1, max_size=5), unique=True, max_size=40), st.text("ABC?", max_size=6))
def test_the_index_answers_as_a_search_through_every_word(words, pattern):
    index = PatternIndex.of(words)
    assert list(index.matching(pattern)) == [word for word in words if fnmatchcase(word, pattern)]
    following = [sign for sign in "ABC?" if any(fnmatchcase(word, f"{pattern}{sign}*") for word in words)]
    assert index.next_characters(pattern, "ABC?") == "".join(following)
