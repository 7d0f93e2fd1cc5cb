import re

import pytest

from app.kiosk.exhibit import exhibit_of
from docs import generate
from scenes import library
from scenes.format.document import read_document
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_has_current_tables_working_links_and_scenes_that_load(path, scene_file):
    page = path.read_text("utf-8")
    assert generate.refreshed(page, generate.tables()) == page, "run: python -m docs.generate"
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
    for example in re.findall(r"```toml\n(.*?)```", page, flags=re.DOTALL):
        document = read_document(scene_file(example))
        assert exhibit_of(document).scenes if document.is_exhibit else library.scene_of(document)


def test_the_pictures_stay_small():
    assert sum(path.stat().st_size for path in ROOT.glob("docs/images/*")) < 5_000_000
