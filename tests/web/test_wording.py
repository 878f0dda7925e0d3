import re
from pathlib import Path

import companion.web
from companion.messages import CATALOGS, catalog

SOURCE = "\n".join(
    path.read_text(encoding="utf-8")
    for suffix in ("py", "html")
    for path in Path(companion.web.__file__).parent.rglob(f"*.{suffix}")
)
CODES = {f"{path.stem}.{name}" for path in CATALOGS.glob("web*.toml") for name in catalog(path.stem)}


def test_every_message_that_a_page_names_exists():
    named = set(re.findall(r"""["'](web(?:_[a-z]+)?\.[a-z_-]*[a-z])["'](?! ~)""", SOURCE))
    assert len(named) > 200
    assert named - CODES == set()
