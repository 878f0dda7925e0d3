import subprocess
import sys

import pypdfium2


def print_deck(*arguments):
    command = [sys.executable, "-m", "companion", "print", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_deck_is_written_where_it_is_asked_for(tmp_path):
    path = tmp_path / "Zoë's deck.pdf"
    done = print_deck("otto", "--language", "nl", "--paper", "letter", "--backs", "-o", path)
    assert (done.returncode, done.stdout) == (0, "")
    document = pypdfium2.PdfDocument(path.read_bytes())
    assert (len(document), [round(side) for side in document[0].get_size()]) == (11, [612, 792])
    assert "Nederlandse" in document[0].get_textpage().get_text_bounded()


def test_a_file_that_cannot_be_written_gets_one_line_that_names_it(tmp_path):
    path = tmp_path / "no such folder" / "deck.pdf"
    done = print_deck("letters", "-o", path)
    assert done.returncode == 2
    assert done.stderr.startswith(f"companion: {path}: cannot be written")
    assert len(done.stderr.splitlines()) == 1
