"""Two reviewers at the real server in a real browser, and the release that follows."""

import json
import shutil

import httpx
import pandas as pd
import pytest

from curation.workspace.create import create
from tests.browser import chromium
from tests.pipeline.support import ROOT, lines, run

TITLE = "In the browser"
HOSTILE = "If a<b and c>d then <script>window.ran = 1</script> costs $page."
BLOCK = r"\begin{align*} x &\ge \left(\frac{\sqrt[5]{abcde}}{2}\right)^2 \\ &= y \end{align*}"
PROBLEMS = {
    "squares": (r"Let $x$ be real. Prove that $x^4+3\ge4x$.", HOSTILE, BLOCK),
    "circular": (r"Let $x>0$. Prove that $x+\frac{9}{x}\ge6$.", "It holds since it holds."),
    "false": (r"Let $x>0$. Prove that $x^2+1\ge3x$.",),
    "typo": (r"Let $a,b>0$. Prove that $(a+2b)(2a+b)\ge10ab$.",),
    "gap": (
        r"Let $a,b$ be real. Prove that $a^2+b^2+2\ge2(a+b)$.",
        r"We have $a^2+b^2+2-2(a+b)=(a-1)^2+(b-2)^2\ge0$.",
    ),
    "slip": (r"Let $x>0$. Find the minimum value of $x^2+\frac{16}{x}$.",),
}
CORRECTED = r"We have $a^2+b^2+2-2(a+b)=(a-1)^2+(b-1)^2\ge0$."
RESTATED = r"Let $x>0$. Prove that $x^2+1\ge2x$."


@pytest.fixture
def workspace(tmp_path):
    create(tmp_path, examples=False)
    params = (tmp_path / "params.yaml").read_text()
    (tmp_path / "params.yaml").write_text(params.replace("Inequality review", TITLE))
    rows = [
        {"id": name, "problem": text, "solution": "\n\n".join(solution) or None}
        | {"split": "dev" if solution else "train"}
        | ({"answer": "11"} if name == "slip" else {})
        for name, (text, *solution) in PROBLEMS.items()
    ]
    (tmp_path / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    shutil.copy(ROOT / "raw/problems/starter/am-gm.md", tmp_path / "raw/problems")
    return tmp_path


CLIPPED = """[...document.querySelectorAll('.rv-card, .rv-form')]
  .filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 9)
  .map(e => e.innerText.slice(0, 40))"""


def log_in(browser, url, account):
    page = browser.page()
    page.set_default_timeout(20_000)
    page.goto(f"{url}/user/login/")
    page.fill("#email", account.email)
    page.fill("#password", account.password)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda address: "login" not in address)
    return page


def press_with_alt(page, letter):
    """Playwright's own Alt+W leaves out the character, which an access key needs."""
    session = page.context.new_cdp_session(page)
    key = {"modifiers": 1, "key": letter, "windowsVirtualKeyCode": ord(letter.upper())}
    character = {"text": letter, "unmodifiedText": letter}
    session.send("Input.dispatchKeyEvent", {"type": "keyDown"} | key | character)
    session.send("Input.dispatchKeyEvent", {"type": "keyUp"} | key)


def write(page, text, filled_in=""):
    press_with_alt(page, "w")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") == "TEXTAREA"
    assert page.evaluate("document.activeElement.value") == filled_in
    if filled_in:
        assert page.evaluate("document.activeElement.offsetWidth") > 500
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    press_with_alt(page, "q")


def check_typesetting(page):
    assert HOSTILE in page.inner_text(".rv")
    assert page.evaluate("window.ran") is None
    page.evaluate("document.fonts.ready")
    assert page.evaluate(
        "[...document.fonts].some(f => /Math/.test(f.family) && f.status == 'loaded')"
    )
    root, radicand, index = (
        page.locator(f".rv mroot{part}").bounding_box()
        for part in ("", " > :first-child", " > :last-child")
    )
    # Without a maths font the sign has no width, and a bracket is as tall as a letter.
    assert radicand["x"] - root["x"] > index["width"] + 4
    bracket = page.locator(".rv mtable mo", has_text="(").first.bounding_box()
    assert bracket["height"] > 2 * radicand["height"]
    assert page.locator(".rv mtable mtr").count() == 2


def decide(page, shown):
    """By keyboard alone."""
    if "set.jsonl:1" in shown:
        check_typesetting(page)
        page.keyboard.press("1")
    elif "set.jsonl:2" in shown:
        page.keyboard.press("4")
        page.keyboard.press("Control+Enter")
        page.get_by_text("Give a reason for the rejection.").wait_for()
        page.get_by_role("button", name="OK").press("Space")
        page.get_by_text("Give a reason for the rejection.").wait_for(state="hidden")
        write(page, "Step 1 is circular.")
    elif "set.jsonl:3" in shown:
        assert "Counterexample" in shown
        page.keyboard.press("3")
        write(page, RESTATED, PROBLEMS["false"][0])
    elif "set.jsonl:4" in shown:
        assert "Accept" not in page.inner_text(".rv-form")
        page.keyboard.press("7")
    elif "set.jsonl:5" in shown:
        assert "has a false step" in shown
        page.keyboard.press("5")
        write(page, CORRECTED, PROBLEMS["gap"][1])
    elif "set.jsonl:6" in shown:
        page.keyboard.press("2")
        write(page, "C = 12")
    else:
        page.keyboard.press("1")


def review_one(page, screenshot):
    title = page.locator(".rv-title", has_text="as written")
    before = title.inner_text()
    page.wait_for_timeout(500)  # Label Studio binds its keys after it draws.
    decide(page, page.inner_text(".rv"))
    page.screenshot(path=screenshot)
    assert page.evaluate(CLIPPED) == []
    with page.expect_response(
        lambda reply: reply.request.method == "POST" and "/annotations" in reply.url
    ) as submitted:
        page.keyboard.press("Control+Enter")
    assert submitted.value.ok
    title.filter(has_text=before).wait_for(state="detached")


@pytest.mark.slow
def test_two_reviewers_accept_fix_and_reject_and_the_release_follows(studio, workspace):
    def succeed(*command):
        server = {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.token}
        done = run(*command, cwd=workspace, **server)
        assert done.returncode == 0, done.stdout + done.stderr

    def released(split):
        return pd.read_parquet(workspace / f"processed/release/data/{split}.parquet")

    def set_aside():
        return {row["id"]: row for row in lines(workspace / "processed/set_aside.jsonl")}

    succeed("dvc", "repro")
    assert set(set_aside()) == {"false", "typo", "slip"}
    assert list(released("dev").review_status).count("awaiting_review") >= 2
    succeed("curate", "review", "push")

    def get(path):
        token = {"Authorization": f"Token {studio.token}"}
        return httpx.get(f"{studio.url}/api/{path}", headers=token, trust_env=False).json()

    (project,) = [each["id"] for each in get("projects")["results"] if each["title"] == TITLE]
    views = [view["id"] for view in get(f"dm/views/?project={project}")]
    sizes = {view: get(f"tasks/?view={view}")["total"] for view in views}
    assert sum(sizes.values()) == len(PROBLEMS) + 1

    with chromium() as browser:
        for email in ("first@example.org", "second@example.org"):
            page = log_in(browser, studio.url, studio.add_reviewer(email))
            for view in filter(sizes.get, views):
                page.goto(f"{studio.url}/projects/{project}/data?tab={view}")
                page.get_by_text("Label All Tasks").click()
                for number in range(sizes[view]):
                    review_one(page, workspace / f"screen-{view}-{number}.png")
            page.close()
        assert browser.outside == []

    succeed("curate", "review", "pull")
    ledger = [line for path in workspace.glob("raw/reviews/**/*.jsonl") for line in lines(path)]
    assert (
        sorted(line["decision"] for line in ledger) == ["accept"] * 4 + ["fix"] * 8 + ["reject"] * 2
    )
    succeed("dvc", "repro")
    assert set(set_aside()) == {"circular"}
    assert "Step 1 is circular." in set_aside()["circular"]["message"]
    dev = released("dev")
    corrected = dev.solution_writer == "reviewer"
    assert [CORRECTED in text for text in dev[corrected].solution] == [True]
    assert set(dev[corrected].review_status) == {"awaiting_review"}
    assert set(dev[~corrected].review_status) == {"approved"}
    assert {"$C = 12$", "$C = 2$", "$C = 9$"} <= set(released("train").answer)
