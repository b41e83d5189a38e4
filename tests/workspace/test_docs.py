"""Links in the manual, and references to it, lead somewhere."""

import re

from tests.pipeline.support import ROOT

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*MANUAL, ROOT / "README.md", ROOT / "processed/README.md", *ROOT.glob("raw/**/README.md")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def resolves(folder, reference):
    name, _, anchor = reference.partition("#")
    if not (folder / name).exists():
        return False
    if not anchor:
        return True
    headings = re.findall(r"^#+ (.+)", prose(folder / name), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def test_every_link_resolves():
    found = [(page, link) for page in PAGES for link in links(page)]
    whole = [(page, page.name + link if link[0] == "#" else link) for page, link in found]
    assert whole and not [(page, link) for page, link in whole if not resolves(page.parent, link)]


def test_every_page_is_linked_to():
    linked = {(page.parent / x.partition("#")[0]).resolve() for page in PAGES for x in links(page)}
    assert not {page.resolve() for page in MANUAL} - linked


def test_every_path_that_the_manual_cites_exists():
    path = r"\b(?:curation|tests|benchmarks|schemas)/[\w/.-]*(?:/|\.\w+)(?=[`\s])"
    cited = {name for page in PAGES for name in re.findall(rf"(?<![/-]){path}", page.read_text())}
    # The architecture page has its reader write these.
    cited -= {"curation/reading/formulas/square.py", "curation/verification/provers/toy.py"}
    assert cited and not [name for name in cited if not (ROOT / name).exists()]


def test_every_reference_to_the_manual_resolves():
    files = [ROOT / name for name in ("params.yaml", "dvc.yaml", "Makefile", "pyproject.toml")]
    for folder in ("curation", "schemas", "pipelines", "benchmarks", "tests"):
        files += [path for path in (ROOT / folder).rglob("*") if path.is_file()]
    found = [
        (path, reference.decode())
        for path in files
        if path.suffix != ".pyc" and not path.is_relative_to(ROOT / "tests/formats")
        for reference in re.findall(rb"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", path.read_bytes())
    ]
    assert found and not [(path, name) for path, name in found if not resolves(ROOT, name)]
