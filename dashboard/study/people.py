"""Progress as it happens, and what can be done about one participant."""

import pandas as pd
import streamlit as st

from hopscope.dashboard.shell import access
from hopscope.dashboard.study import downloads, memory, team
from hopscope.dashboard.widgets import errors_shown, plain, progress_bar
from hopscope.engine.errors import InputError
from hopscope.lab import study_roles
from hopscope.study import roster, simulation, studies
from hopscope.study.results import records, tidy
from hopscope.study.studies import StoredStudy

__all__ = ["show"]

_REFRESH_SECONDS = 4
_SHOWN = ["participant", "source", "status", "conditions", "progress", "minutes", "external_id", "excluded"]


def show(study: StoredStudy) -> None:
    st.fragment(_current, run_every=_REFRESH_SECONDS if study.state != "draft" else None)(study)
    if team.may_edit(study):
        with st.expander("Simulated participants"), errors_shown():
            _simulate(study)


def _current(study: StoredStudy) -> None:
    # This part refreshes itself, so it asks again each time who is looking.
    if (role := study_roles.role_of(access.current(), study.id)) is None:
        st.rerun()
    with errors_shown():
        found = records.load(study, studies.SOURCES, with_answers=False)
        people = tidy.participants(found, with_ids=role == "editor")
        if people.empty:
            st.info(
                "Nobody has come yet. Participants appear here once they answer the consent page.",
                icon=":material/schedule:",
            )
            return
        # One element, so that what follows keeps its state while this grows.
        with st.container():
            _counts(study, people)
            _table(study, people)
        if role == "editor":
            with st.expander("Exclude, erase or resume a participant"):
                _one(study, people[people.excluded != roster.ERASED])


def _counts(study: StoredStudy, people: pd.DataFrame) -> None:
    source = next(name for name in studies.SOURCES if (people.source == name).any())
    counted = people[people.source == source]
    completed = counted[counted.status == "completed"]
    included = completed[completed.excluded.isna()]
    working, idle = (int((counted.status == status).sum()) for status in ("working", "idle"))
    figures = {f"Completed ({source})": f"{len(completed):,}"}
    if study.quota and source == "live":
        figures["Quota filled"] = f"{int((~included.over_quota).sum()):,} of {study.quota:,}"
    figures |= {
        "Working now": f"{working:,}",
        "Left idle": f"{idle:,}",
        "Ended early": f"{len(counted) - len(completed) - working - idle:,}",
        "Median minutes": f"{completed.minutes.median():.1f}" if completed.minutes.count() else "–",
    }
    with st.container(horizontal=True):
        for label, value in figures.items():
            st.metric(label, value, width=140)
    notes = []
    if len(study.frozen.conditions) > 1:
        sizes = ", ".join(f"{count} {name}" for name, count in included.conditions.value_counts().items())
        notes.append(f"Completed and not excluded: {sizes or 'nobody'}.")
    if over := int(included.over_quota.sum()):
        notes.append(f"{over:,} finished over the quota. They are paid, and count in the report.")
    if notes:
        st.caption(plain(" ".join(notes)))


def _table(study: StoredStudy, people: pd.DataFrame) -> None:
    share = (people.pages_done / people.pages.clip(lower=1)).astype(float)
    status = people.status.str.replace("_", " ").mask(people.over_quota, "completed, over quota")
    rows = people.assign(progress=share, status=status).filter(_SHOWN)
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent")
    st.dataframe(
        rows.fillna({"conditions": "", "external_id": "", "excluded": ""}).iloc[::-1],
        hide_index=True,
        column_config={"progress": bar},
        height=min(35 * len(rows) + 38, 300),
    )
    has_ids = "external_id" in people
    label = "CSV, with external ids" if has_ids else "CSV"
    downloads.button(label, study, "participants.csv", studies.SOURCES, type="tertiary", ids=has_ids)


def _one(study: StoredStudy, people: pd.DataFrame) -> None:
    names = people.participant.astype(str) + " (" + people.external_id.fillna(people.source) + ")"
    name = st.selectbox("Participant", names.tolist(), None, key=f"study:who:{study.id}")
    # What an action has to say is kept, since this part of the page is drawn afresh every few seconds.
    said = st.session_state.setdefault(f"study:said:{study.id}", {})
    if name is not None:
        person, key = people[names == name].iloc[0], f"study:person:{study.id}:{name}"
        try:
            _act(study, person, name, key, said)
        except InputError as error:
            said["error"] = str(error)
        if said.get("resumes") == key:
            st.code(said["link"], None, wrap_lines=True)
            st.caption("It works once, in any browser, and signs their old browser out.")
    if "error" in said:
        st.error(plain(said["error"]), icon=":material/error:")


def _act(study: StoredStudy, person: pd.Series, name: str, key: str, said: dict[str, str]) -> None:
    """Each control is keyed by the participant and keeps its place, so a second click harms nobody."""
    number, is_excluded = int(person.participant), pd.notna(person.excluded)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reason = st.text_input("Reason for excluding", disabled=is_excluded, key=f"{key}:reason")
        about = "Leaves them out of reports, and frees their place. Their answers stay in exports, marked."
        excluding = st.button("Exclude", help=about, disabled=is_excluded, key=f"{key}:exclude")
        including = st.button("Include again", disabled=not is_excluded, key=f"{key}:include")
        resuming = st.button("Link to resume", disabled=person.source == "simulated", key=f"{key}:resume")
        with st.popover("Erase…", key=f"{key}:erasing"):
            st.write(
                f"The answers, ids and times of participant **{plain(name)}** are deleted for good. Pay them "
                "first: they leave the payment lists too. Earlier exports and backups are yours to delete."
            )
            erasing = st.button("Erase for good", type="primary", key=f"{key}:erase")
    if not (excluding or including or resuming or erasing):
        return
    said.clear()
    if resuming:
        said.update(link=roster.resume_link(study, number, access.public_url()), resumes=key)
        return
    if excluding:
        roster.exclude(study, number, reason)
    elif including:
        roster.include(study, number)
    else:
        with st.spinner("Erasing. If a backup is being made, this waits for it."):
            try:
                roster.erase(study, number)
            except InputError as error:  # caught here, since closing the spinner may start a rerun
                said["error"] = str(error)
            memory.forget_erased()
    st.rerun()


def _simulate(study: StoredStudy) -> None:
    st.caption(
        "They show what the report will look like. They take no place, and are kept apart from live answers."
    )
    first, second = st.columns(3), st.columns(3)
    count = first[0].number_input("How many", 1, simulation.MOST_PARTICIPANTS, 40)
    noise = first[1].number_input(
        "Noise (points)", 0, 100, 10, help="The standard deviation of their errors."
    )
    bias = first[2].number_input("Bias (points)", -100, 100, 0, help="The mean of their errors.")
    names = [*study.frozen.conditions[1:], *study.frozen.repeats]
    name = second[0].selectbox("Plant an effect in", names, None, placeholder="nothing")
    factor = second[1].number_input("Factor on its noise", 0.0, 100.0, 1.5, 0.1, disabled=name is None)
    dropout = second[2].number_input("Drop-out (%)", 0, 100, 0)
    present, goal = studies.head_count(study).get("simulated", 0), f"study:simulating:{study.id}"
    with st.container(horizontal=True):
        adding = st.button("Add them", key=f"study:simulate:{study.id}")
        removing = st.button("Remove all simulated", disabled=not present, key=f"study:unsimulate:{study.id}")
    if adding:
        # A second click interrupts the first, and then adds only those who are still missing.
        missing = st.session_state.setdefault(goal, present + count) - present
        crowd = simulation.Crowd(noise, bias, {name: factor} if name else {}, dropout / 100)
        try:
            with progress_bar() as progress:
                if missing > 0:
                    simulation.simulate(studies.find(study.name), missing, crowd, progress=progress)
        except InputError:
            del st.session_state[goal]
            raise
    elif removing:
        roster.remove_simulated(study)
    if adding or removing:
        st.rerun()
    st.session_state.pop(goal, None)
