"""Every word that a participant sees can be replaced."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hopscope.dashboard.components import STATIC
from hopscope.engine.render import modules, theme
from hopscope.study import exports, languages
from hopscope.study.design import wording
from hopscope.study.running import screens

SAID = re.compile(r'\bsay(?:Parts)?\(\s*"((?:[^"\\]|\\.)+)"')
# Finds the page's words, also inside the player, and those that only a screen reader or a tooltip gives.
WORDS = """() => {
  const shown = ":not(style, script, option, [hidden], [hidden] *)";
  const within = (root) => [...root.querySelectorAll(shown)].flatMap((one) => [
    ...[...one.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["aria-label", "title", "placeholder"].map((name) => one.getAttribute(name) ?? ""),
    ...(one.shadowRoot ? within(one.shadowRoot) : []),
  ]);
  return within(document.body).join(" ");
}"""


def hebrew_looking(phrase):
    return re.sub(
        r"\{\w+\}|[A-Za-z]",
        lambda found: found[0] if found[0][1:] else chr(0x5D0 + ord(found[0]) % 27),
        phrase,
    )


def test_every_phrase_in_the_code_is_listed():
    files = [*(STATIC / "study").rglob("*.js"), *Path(screens.__file__).parents[1].rglob("*.py")]
    used = {one for file in files for one in SAID.findall(file.read_text(encoding="utf-8"))}
    used |= {text for page in [*screens.OUTCOMES.values(), *screens._NOTICES.values()] for text in page}
    used |= {text for count in wording.COUNTS.values() for text in count if text != "%"}
    used |= {*wording.EVENTS.values(), *wording._VIEWS.values(), wording.NO_PATH, *theme.PALETTE_NAMES}
    assert len(used) > 100 and used - languages.phrases().keys() == set()


def test_every_listed_phrase_is_in_the_code():
    files = [*(STATIC / "study").rglob("*.js"), *modules.PLAYER.rglob("*.js"), Path(theme.__file__)]
    code = "".join(
        file.read_text(encoding="utf-8")
        for file in [*files, *Path(screens.__file__).parents[1].rglob("*.py")]
    )
    assert [phrase for phrase in languages.phrases() if f'"{phrase}"' not in code] == []


@pytest.mark.parametrize("language", languages.TRANSLATED)
def test_each_translation_is_whole_and_keeps_what_is_filled_in(language):
    words = languages.voice(language).words
    assert words.keys() == languages.phrases().keys() and languages.problems(language, words) == ([], [])


def test_a_german_study_asks_scores_and_ends_in_german(launch, caller):
    study = launch(language="de-AT", wording={"Thank you": "Baba", "node {name}": "Person {name}"})
    assert "machine-translated" in " ".join(study.frozen.warnings)
    one = caller(study).answer().answer()
    assert (
        one.view["screen"]["questions"][0]["text"]
        == "Es gibt eine Verbindung zwischen Person 007 und Person No."
    )
    one.answer().answer(likelier="Es gibt eine Verbindung zwischen Person e und Person f.").answer()
    assert one.view["screen"]["title"] == "Baba" and "abgeschlossen" in one.view["screen"]["html"]
    assert exports.answers(study).set_index("question").correct["likelier"]
    assert caller(study).answer(consent="Ich stimme nicht zu").outcome == "no_consent"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"Submit your answer": "Send"}, 'The closest is "Submit answer"'),
        ({"Links of {a}": "Links of {node}"}, "must have {a} in braces"),
        ({"I do not agree": "I agree to take part"}, "read the same"),
    ],
)
def test_wording_that_cannot_work_is_refused(draft, words, message):
    assert message in " ".join(draft(wording=words).check().refusals)


def test_a_language_without_words_is_warned_of(draft):
    assert "still in English" in " ".join(draft(language="nl").check().warnings)


@pytest.mark.slow
def test_no_english_is_left_in_a_study_that_runs_from_right_to_left(served, launch, visitor, page, fields):
    def check():
        page.locator("[data-frame], .sheet").wait_for()
        assert not re.findall(r"[A-Za-z]{2,}", re.sub(r"Zoë|No\b|\b[0-9A-F]{8}\b", "", page.evaluate(WORDS)))

    block, survey = fields["parts"]
    survey |= {
        "title": "סוף",
        "questions": [{"id": "age", "type": "number", "text": "גיל", "required": False}],
    }
    parts = [block | {"practice": True, "confidence": True, "controls": "free"}, survey]
    words = {phrase: hebrew_looking(phrase) for phrase in languages.phrases()}
    study = launch(title="מחקר", consent="שלום", parts=parts, language="he", wording=words)
    one = visitor(page, study.link(served.url))
    for position in range(9):
        one.at(position)
        check()
        if position in (1, 3, 5):
            expect(one.submit().page.get_by_role("alert")).not_to_be_empty()
            page.locator(".chip.plain").click()
            for box in page.locator('.question input[type="number"]').all():
                box.fill("2")
            if position == 1:
                page.locator(".plot .bin").click(position={"x": 5, "y": 2})
                assert (
                    page.locator(".side").bounding_box()["x"] < page.locator(".picture").bounding_box()["x"]
                )
            for group in page.locator(".options").all():
                group.get_by_role("radio").first.check()
            check()
        if position < 8:
            one.submit()
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
