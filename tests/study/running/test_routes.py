"""Who may read and write what, over HTTP."""

import io
import json
import secrets
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from hopscope.lab import guest_links
from hopscope.study import exports

FILES = ["answers.csv", "participants.csv", "questions.csv", "data.zip", "design.zip", "report.html"]
FILES += ["approvals.txt", "bonuses.txt", "scene/net", "flow.csv?chapter=People"]
CONSENT = {"position": 0, "answer": {"consent": "I agree to take part"}, "arrival": {}}
BALLS = {"isolates": {"lowest": 0, "counts": [20]}}


def post(client, study, route, token, **body):
    return client.post(f"/participate/{study.id}/{route}", json=body, headers={"X-Participant": token})


def test_study_data_needs_the_researchers_cookie_from_the_first_request_on(launch, caller, start_server):
    one = caller(study := launch(recruitment={"bonus": {"most": 1}}), PROLIFIC_PID="someone").finish()
    server = start_server()
    stranger = server.client()
    assert stranger.get(f"/research/{study.id}/answers.csv").status_code == 403
    guest = server.client(f"/login?token={guest_links.create('A guest').token}")
    researcher = server.client(server.login_url)
    assert guest.cookies
    for file in FILES:
        address = f"/research/{study.id}/{file}"
        for client in (stranger, guest):
            assert client.get(address, headers={"X-Participant": one.token}).status_code == 403
        reply = researcher.get(address)
        assert reply.status_code == 200 and reply.content and reply.headers["cache-control"] == "no-store"
    archive = zipfile.ZipFile(io.BytesIO(researcher.get(f"/research/{study.id}/data.zip").content))
    assert archive.read("answers.csv") == exports.files(study)["answers.csv"]
    assert researcher.get(f"/research/{study.id}/nothing.csv").status_code == 404


def test_no_truth_key_or_code_reaches_a_participant_early(served, launch, fields, answer_to):
    question = {"id": "word", "type": "text", "text": "The word?", "key": "Fine."}
    check = {
        "kind": "survey",
        "id": "check",
        "title": "Check",
        "purpose": "attention",
        "questions": [question],
    }
    ending = {"completed": {"code": "SECRETCODE", "redirect": "https://example.org/SECRETCODE"}}
    study = launch(parts=[check, *fields["parts"]], recruitment={"endings": ending})
    client, token = served.client(), secrets.token_hex(16)
    told = [client.get(f"/participate/{study.id}/door").json(), post(client, study, "join", token).json()]
    while (view := told[-1])["screen"]["kind"] != "ending":
        body = {"position": view["position"], "answer": answer_to(view["screen"]), "arrival": {}}
        told.append(post(client, study, "answer", token, **body).json())
    before = json.dumps(told[:-1])
    assert not any(
        word in before for word in ("SECRETCODE", "Fine.", '"truths"', '"key"', '"frames"', study.secret)
    )
    assert told[-1]["screen"]["code"] == "SECRETCODE"


@pytest.mark.parametrize(
    ("position", "answer", "status"),
    [
        (1, {"isolates": {"lowest": 0, "counts": [19]}}, 422),
        (1, {"isolates": {"lowest": 0, "counts": [21, -1]}}, 422),
        (1, {"isolates": {"lowest": 0, "counts": [10.5, 9.5]}}, 422),
        (1, {"isolates": {"lowest": 0.5, "counts": [20]}}, 422),
        (1, {"isolates": {"lowest": -1, "counts": [20]}}, 422),
        (1, {"isolates": {"lowest": 0, "counts": [20] + [0] * 51}}, 422),
        (1, BALLS | {"other": 1}, 422),
        (1, {}, 422),
        (2, {"edge 007 No": 140}, 422),
        (2, {"edge 007 No": "40"}, 422),
        (2, {"edge 007 No": True}, 422),
        (3, {"likelier": "Neither"}, 422),
        (4, {"comment": "x" * 10_001}, 422),
        (4, {"comment": "x" * 2**20}, 413),
    ],
)
def test_an_answer_that_breaks_the_rules_is_refused(served, launch, caller, stored, position, answer, status):
    one = caller(study := launch())
    for _ in range(position):
        one.answer()
    assert (
        post(served.client(), study, "answer", one.token, position=position, answer=answer).status_code
        == status
    )
    assert len(stored(study)) == position


def test_a_participant_writes_only_their_own_current_answer(served, launch, caller, stored):
    study, other_study, client = launch(), launch(), served.client()
    first, second, elsewhere = (
        caller(study, PROLIFIC_PID="a").answer(),
        caller(study),
        caller(other_study).answer(),
    )
    for token in ("", secrets.token_hex(16), elsewhere.token):
        assert post(client, study, "answer", token, position=1, answer=BALLS).status_code == 403
        assert (
            client.get(f"/participate/{study.id}/scene/net", headers={"X-Participant": token}).status_code
            == 403
        )
    assert (
        post(client, study, "answer", second.token, position=1, answer=BALLS, participant=1).status_code
        == 403
    )
    for position in (2, -1, 10**30):
        assert post(client, study, "answer", first.token, position=position, answer=BALLS).status_code == 409
    assert client.post(f"/participate/{study.id}/answer", content=b"{").status_code == 422
    assert client.get("/participate/no-such-study/door").status_code == 404
    assert [(row.participant, row.position) for row in stored(study)] == [(1, 0)]


def test_a_crowd_at_two_servers_is_balanced_within_the_quota(storage, launch, start_server):
    study = launch(conditions=[{"name": name} for name in "abc"], recruitment={"quota": 60})
    servers = [start_server(), start_server()]

    clients = [server.client() for server in servers]
    with ThreadPoolExecutor(75) as pool:
        replies = list(
            pool.map(
                lambda n: post(clients[n % 2], study, "answer", secrets.token_hex(16), **CONSENT), range(75)
            )
        )
    assert Counter(reply.json()["screen"].get("outcome") for reply in replies) == {None: 60, "full": 15}
    people = exports.table(study, "participants")
    assert people.conditions.value_counts().to_dict() == {"a": 20, "b": 20, "c": 20}
