"""Watching a participant's task again."""

import pytest
from playwright.sync_api import expect

from hopscope.study import simulation, studies
from hopscope.study.running import replay


def test_a_damaged_timeline_costs_no_answer_and_a_missing_one_is_estimated(storage, launch, caller):
    log = {"seconds": 3, "frames": [7, 8], "first_frame": 7, "frame_seconds": 0.5}
    edits = [{"seconds": 1, "question": "edge 007 No", "value": 4}]
    one = caller(study := launch()).answer().answer(log | {"moments": "nonsense"})
    one.answer(log | {"moments": [[0, 7], [2.5, None]], "edits": edits})
    first, second = (replay.recording(study, 1, position) for position in (1, 2))
    assert first["is_estimated"] and first["recording"]["moments"] == [[0, 7], [0.5, 8]]
    assert (second["recording"]["moments"], second["recording"]["edits"]) == ([[0, 7], [2.5, None]], edits)
    assert second["screen"]["player"]["first_frame"] == 7 and not second["is_estimated"]
    with pytest.raises(studies.NotFound):
        replay.recording(study, 1, 3)


def test_simulated_participants_can_be_watched(launch):
    simulation.simulate(study := launch(), 1)
    assert replay.recording(study, 1, 1)["recording"]["moments"]


@pytest.mark.slow
def test_a_replay_shows_what_the_participant_had_at_each_time(served, draft, visitor, page, visit, fields):
    fields["parts"][0]["controls"] = "free"
    first = draft(parts=fields["parts"], player={"playing": False})
    study = studies.move(first.save(), "pilot")
    one = visitor(page, study.link(served.url, pilot=True)).at(0).submit().at(1).place(2, [5, 0])
    expect(page.locator(".player[data-frame]")).to_be_visible()
    frame = str((int(page.locator(".player").get_attribute("data-frame")) + 1) % 60)
    page.get_by_role("button", name="Next frame").click()
    expect(page.locator(".player")).to_have_attribute("data-frame", frame)
    page.get_by_role("button", name="Hulls").click()
    page.get_by_role("button", name="Next frame").click()
    one.place(2, [12, 8]).submit().at(2)
    first.with_fields(networks={"net": {"file": "edges.csv", "frames": 20}}).save()

    moments = replay.recording(study, 1, 1)["recording"]["moments"]
    app = visit().enter(served, "studies").choose("Study", study.name)
    app.page.get_by_text("Replay", exact=True).click()
    time = app.page.get_by_role("slider", name="Time", exact=True)
    expect(app.page.locator(".counter")).to_contain_text("/ 60")
    button = app.page.locator(".actions.transport > button")
    expect(button).to_have_text("Play")  # it has played to its end
    twice = "(button) => [0, 1].map(() => (button.click(), button.textContent))"
    assert button.evaluate(twice) == ["Pause", "Play"]
    time.evaluate(
        f"(slider) => {{ slider.value = {moments[-1][0] - 0.002}; slider.dispatchEvent(new Event('input')); }}"
    )
    expect(app.page.locator(".player")).to_have_attribute("data-frame", frame)
    expect(app.page.locator('[data-control="hulls"]')).to_have_attribute("aria-pressed", "true")
    expect(app.page.locator(".ball")).to_have_count(5)
    time.press("End")
    expect(app.page.locator(".ball")).to_have_count(20)
    time.press("Home")
    expect(app.page.locator(".ball")).to_have_count(0)
    expect(app.page.locator('[data-control="hulls"]')).to_have_attribute("aria-pressed", "false")
