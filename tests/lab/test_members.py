from concurrent.futures import ThreadPoolExecutor

import pytest

from hopscope.engine.errors import InputError
from hopscope.lab import analyses, devices, files, guest_links, members
from hopscope.lab.permissions import OWNER, Forbidden, Visitor

EDGE = "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/130.0 Safari/537.36 Edg/130.0"


def is_in(visitor):
    return devices.member_name(visitor.id, visitor.device) is not None


def test_an_invitation_signs_in_one_of_many_who_try_it_at_once(lab):
    token = members.invite(lab.owner, "  Zoë\nÅberg ")
    assert members.invited_by(token) == members.invited_by(token) == "Zoë Åberg"
    with ThreadPoolExecutor(6) as pool:
        (joined,) = filter(None, pool.map(members.accept, [token] * 6, [EDGE] * 6))
    assert devices.member_name(*joined) == "Zoë Åberg" and members.invited_by(token) is None
    assert [device.name for device in devices.listed(Visitor(joined[0]))] == ["Edge on Windows"]


def test_inviting_twice_makes_one_member_and_a_name_is_not_given_away(lab):
    first, second = members.invite(lab.owner, "Ann"), members.invite(lab.owner, "ann")
    assert members.accept(first, "") is None and members.accept(second, "")
    assert [member.name for member in members.listed()] == ["Owner", "Ann"]
    for name in ("ANN", "owner", " "):
        with pytest.raises(InputError):
            members.invite(lab.owner, name)


def test_invitations_and_idle_devices_expire(lab, days_later):
    ann, bo = lab.join("Ann"), lab.join("Bo")
    invitation, other_device = members.invite(lab.owner, "Cy"), members.add_device(ann)
    days_later(1)
    assert members.accept(other_device, "") is None and members.invited_by(invitation)
    days_later(60)
    assert members.accept(invitation, "") is None and is_in(ann)
    days_later(60)
    assert is_in(ann) and not is_in(bo)


def test_a_member_signs_out_of_one_device_or_all_and_only_of_their_own(lab):
    laptop, bo = lab.join("Ann"), lab.join("Bo")
    phone, tablet = (
        Visitor(laptop.id, device=members.accept(members.add_device(laptop), "")[1]) for _ in "ab"
    )
    devices.sign_out(bo, phone.device)
    assert is_in(phone) and devices.member_name(bo.id, phone.device) is None
    devices.sign_out(laptop, phone.device)
    assert [is_in(one) for one in (laptop, phone, tablet)] == [True, False, True]
    pending = members.add_device(laptop)
    devices.sign_out(laptop)
    assert [is_in(one) for one in (laptop, tablet, bo)] == [False, False, True]
    assert members.accept(pending, "") is None


def test_removal_is_immediate_and_keeps_the_work(lab):
    ann = lab.join("Ann")
    upload = files.save("ties.csv", b"a,b", ann)
    work = analyses.create(ann, "nethops", "Ties", {"nethops.network.uploads": [upload.id]})
    link, pending = guest_links.create("View", "nethops", maker=ann.id), members.add_device(ann)
    assert not analyses.find(work, lab.owner) and not files.readable(upload.id, lab.owner)

    members.remove(lab.owner, ann.id)
    assert not is_in(ann) and not guest_links.find(link.token) and not members.accept(pending, "")
    assert analyses.find(work, lab.owner).is_managed and files.readable(upload.id, lab.owner)

    back = Visitor(ann.id, device=members.accept(members.invite_again(lab.owner, ann.id), "")[1])
    assert is_in(back) and not is_in(ann)
    assert analyses.find(work, back) and not analyses.find(work, lab.owner)


def test_only_the_owner_manages_members(lab):
    ann, bo = lab.join("Ann"), lab.join("Bo")
    for act in (
        lambda: members.invite(ann, "Cy"),
        lambda: members.invite_again(ann, OWNER),
        lambda: members.change(ann, ann.id, "Ann", 10**6),
        lambda: members.remove(ann, bo.id),
        lambda: members.add_device(Visitor("a guest")),
    ):
        with pytest.raises(Forbidden):
            act()
    with pytest.raises(InputError, match="cannot be removed"):
        members.remove(lab.owner, OWNER)


def test_a_guest_who_joins_brings_their_work(lab):
    guest = Visitor("browser", (guest_links.create("Ann"),))
    upload, work = files.save("ties.csv", b"a,b", guest), analyses.create(guest, "nethops", "Ties", {})
    link = guest_links.create("A view", "nethops", parent=guest.links[0].token, maker=guest.id)
    identity, device = members.accept(members.invite(lab.owner, "Ann"), "", guest.id)
    ann = Visitor(identity, device=device)
    assert analyses.find(work, ann) and files.readable(upload.id, ann) and not analyses.find(work, guest)
    assert guest_links.listed(ann) == [guest_links.find(link.token)]
    members.remove(lab.owner, ann.id)
    assert not guest_links.find(link.token)
