import pytest

from curation.release.licences import conflict, faults
from tests.release.support import KEY, RELEASE, rebuild


@pytest.mark.parametrize(
    ("source", "release"),
    [
        ("Apache-2.0", "apache-2.0"),
        ("Apache License, Version 2.0", "cc-by-4.0"),
        ("The MIT License", "cc-by-nc-4.0"),
        ("BSD-3-Clause", "mit"),
        ("CC0-1.0", "cc0-1.0"),
        ("CC0 1.0 Universal", "mit"),
        ("Public domain", "mit"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "mit"),
        ("Creative Commons Attribution 4.0 International (CC BY 4.0)", "apache-2.0"),
        ("CC BY-SA 3.0", "cc-by-sa-4.0"),
        ("https://creativecommons.org/licenses/by-nc-sa/4.0/", "cc-by-nc-sa-4.0"),
        ("CC-BY-NC-4.0", "cc-by-nc-sa-4.0"),
        ("GPLv2 or later", "gpl-3.0"),
        ("GFDL-1.3-only", "gfdl"),
        ("GPL-3.0-only OR MIT", "mit"),
        ("Our club's terms", "Our club's terms"),
    ],
)
def test_licences_that_fit(source, release):
    assert conflict(source, release) is None


@pytest.mark.parametrize(
    ("source", "release", "reason"),
    [
        (None, "mit", "no licence"),
        (" ", "mit", "no licence"),
        ("MIT", "cc0-1.0", "requires credit"),
        ("CC BY-SA 4.0", "apache-2.0", "share-alike"),
        ("Creative Commons Attribution-ShareAlike 4.0", "cc-by-sa-3.0", "share-alike"),
        ("CC-BY-SA-4.0", "cc-by-nc-sa-4.0", "share-alike"),
        ("CC-BY-NC-SA-4.0", "cc-by-nc-4.0", "share-alike"),
        ("cc-by-nc-4.0", "cc-by-4.0", "non-commercial"),
        ("CC BY-ND 4.0", "cc-by-nd-4.0", "no derivatives"),
        ("Attribution-NonCommercial-NoDerivatives 4.0", "cc-by-nc-4.0", "no derivatives"),
        ("GPL-2.0-only", "gpl-3.0", "share-alike"),
        ("GNU General Public License v3", "apache-2.0", "share-alike"),
        ("GNU Free Documentation License 1.2", "cc-by-sa-4.0", "share-alike"),
        ("MIT AND CC-BY-NC-4.0", "mit", "non-commercial"),
        ("MIT, for teaching only", "mit", "not a licence that this check knows"),
        ("All rights reserved", "mit", "not a licence that this check knows"),
        ("other", "other", "not a licence that this check knows"),
    ],
)
def test_licences_that_do_not(source, release, reason):
    assert reason in conflict(source, release)


def test_the_build_names_each_file_at_fault(workspace, capsys):
    def licensed(item):
        licence = {"train": "MIT", "dev": None, "test": "CC BY-SA 4.0"}[item["split"]]
        fields = {"license": licence, "place": {"file": f"{item['split']}.tex", "line": 1}}
        return item | {"credits": [credit | fields for credit in item["credits"]]}

    rebuild(licensed, license="apache-2.0")
    missing, conflicting = faults(KEY, RELEASE)
    assert missing == "dev.tex (1 problem) has no licence."
    assert conflicting.startswith("test.tex (1 problem) is under `CC BY-SA 4.0`")
    assert f"{missing}\n  {conflicting}" in capsys.readouterr().out
