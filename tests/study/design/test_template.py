"""The German template, taken in a browser and scored by hand."""

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy import stats

from hopscope.study import exports, studies
from hopscope.study.design import networks
from hopscope.study.drafts import Draft

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def place_all_at(page, value):
    for box in page.locator(".range input").all():
        box.fill(str(value))
    page.locator(".plot .bin").click(position={"x": 5, "y": 2})


@pytest.mark.slow
def test_a_participant_completes_it_and_the_export_equals_a_scoring_by_hand(served, page, visitor):
    draft = Draft.bundled("crossed").under_free_name()
    study = studies.move(draft.save(), "live")
    one, position, tries = visitor(page, study.link(served.url, PROLIFIC_PID="someone")), 0, iter(["0", "50"])
    while not one.at(position).page.locator(".code").count():
        asked = {box.get_attribute("data-question") for box in page.locator("[data-question]").all()}
        if page.locator(".range input").count():
            place_all_at(page, 9)
        if "half" in asked:
            one.choose("half", f"{next(tries)} von 100")
        if page.locator(".percent input[type=number]").count():
            page.locator(".percent input[type=number]").fill("40")
        if "likelier" in asked:
            one.question("likelier").get_by_role("radio").first.check()
        if "most" in asked:
            if page.locator("iframe").count():
                page.frame_locator("iframe").locator("circle").nth(3).click()
                expect(one.question("most").get_by_role("combobox")).to_have_value("4")
            else:
                one.question("most").get_by_role("combobox").select_option("4")
        if "bet" in asked:
            one.question("bet").get_by_role("radio").first.check()
        if "confidence" in asked:
            one.question("confidence").get_by_role("radio").last.check()
        if "preference" in asked:
            one.question("preference").get_by_role("button", name="Spuren").click()
            expect(one.submit().page.get_by_role("alert")).to_contain_text("Reihenfolge")
            page.reload()  # half a ranking is kept
            for option in ("Animation", "Standbild"):
                one.question("preference").get_by_role("button", name=option).click()
            for row in one.question("experience").get_by_role("radiogroup").all():
                row.get_by_role("radio", name="Selten").check()
            one.question("effort").get_by_role("slider").press("End")
        if asked & {"most", "bet", "preference"}:
            assert not Axe().run(page, options=WCAG).response["violations"]
        one.submit()
        position += 1

    answers = exports.answers(study)
    assert answers.query("question == 'half'").correct.tolist() == [False, True]
    assert answers.query("part == 'questionnaire'").value.tolist() == [2, 3, 1, 2, 2, 10]
    scored, merits = answers.query("part == 'tasks' and question != 'confidence'"), []
    assert scored.network.nunique() == scored.factor_view.nunique() == 3 and len(scored) == 15
    for name, rows in scored.groupby("network"):
        hops, row = networks.animate(draft.definition.networks[name], draft.files), rows.set_index("type").loc
        frames = [hops.frame(index) for index in range(len(hops))]

        def share(a, b, frames=frames):
            return np.mean([frame.has_edge(a, b) for frame in frames])

        true = np.round(np.quantile([frame.size() for frame in frames], (np.arange(20) + 0.5) / 20))
        assert row["balls"].emd == pytest.approx(stats.wasserstein_distance([9], true))
        error = 0.4 - share("1", "5" if name[0] == "c" else "12")
        assert row["percent"].signed_error == pytest.approx(100 * error)
        is_right = share("8", "9") > share(*{"a": ("2", "12"), "b": ("3", "7"), "c": ("4", "12")}[name[0]])
        assert row["choice"].correct == is_right
        tops = {
            node: np.mean([f.degree[node] == max(dict(f.degree).values()) for f in frames])
            for node in hops.nodes
        }
        assert row["nodes"].score == pytest.approx(tops["4"])
        won = frames[row["decision"].drawn_frame].has_edge("4", "7")
        assert (row["decision"].payoff, row["decision"].correct) == (10 * won, 10 * share("4", "7") >= 4)
        gaps = np.bincount(true.astype(int), minlength=30) / 20 - np.eye(30)[9]
        merits += [1 - (gaps**2).sum() / 2, 1 - error**2, is_right, tops["4"] / max(tops.values()), won]
    assert exports.bonuses(study) == f"someone,{2 * np.mean(merits):.2f}\n"
