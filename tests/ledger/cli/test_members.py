"""The member commands, in this process. tests/system runs them as a program."""

import io
from contextlib import nullcontext

import pytest

from ledger.actors.models import Account, Actor
from ledger.actors.queries import token_for
from ledger.cli.main import main
from ledger.log.models import Entry
from ledger.projects.models import Project

PASSWORD = " eight or more "


@pytest.fixture
def admin(db, monkeypatch, capsys):
    # Django is set up already, and the test's transaction needs its connection kept open.
    monkeypatch.setattr("ledger.actors.cli.own_data", nullcontext)

    def run(command, stdin=f"{PASSWORD}\n"):
        piped = io.BytesIO(stdin.encode(errors="surrogateescape"))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
        return main(["admin", *command.split()]), *capsys.readouterr()

    return run


@pytest.fixture
def ada(admin):
    assert admin("add-person ada --project fen --password-stdin --email ada@example.org")[0] == 0


def test_a_person_is_a_maintainer_whose_password_is_the_line_as_piped(ada):
    person = Actor.objects.get(name="ada")

    assert (person.role, person.project.slug) == ("maintainer", "fen")
    assert person.account.email == "ada@example.org"
    assert person.account.check_password(PASSWORD)


def test_a_person_who_joins_a_second_project_is_told_that_their_password_stands(admin, ada):
    status, _, told = admin("add-person ada --project bog --password-stdin --role reader", "other")

    assert (status, Actor.objects.get(name="ada", project__slug="bog").role) == (0, "reader")
    assert "unchanged" in told
    assert Account.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "code"),
    [
        ("ada --project fen --password-stdin", "short", 1, "password-weak"),
        ("a/da --project fen --password-stdin", PASSWORD, 1, "request-malformed"),
        ("a\udcff --project fen --password-stdin", PASSWORD, 1, "request-malformed"),
        ("ada --project Fen! --password-stdin", PASSWORD, 1, "request-malformed"),
        ("ada --project fen --password-stdin --email ada", PASSWORD, 1, "request-malformed"),
        ("ada --project fen --password-stdin", PASSWORD + "\udcff", 2, "command-misused"),
        ("ada --project fen", PASSWORD, 2, "command-misused"),
    ],
)
def test_a_refused_person_leaves_no_project_behind(admin, arguments, stdin, status, code):
    found, printed, told = admin(f"add-person {arguments}", stdin)

    assert (found, printed) == (status, "")
    assert f" error {code}: " in told
    assert [model.objects.count() for model in (Project, Account, Entry)] == [0, 0, 0]


def test_adding_an_agent_prints_its_token_alone(admin, ada):
    status, printed, _ = admin("add-agent scout --project fen --operator ada --model-family elm")

    agent = token_for(printed.removesuffix("\n")).actor
    assert (status, str(agent), str(agent.operator)) == (0, "agent:scout", "human:ada")
    assert (agent.role, agent.model_family) == ("contributor", "elm")


@pytest.mark.parametrize(
    "command",
    [
        "add-agent scout --project bog --operator ada",
        "add-agent scout --project fen --operator bob",
        "add-token bob --project fen",
        "add-token process:admin --project fen",
    ],
)
def test_an_unknown_project_or_member_is_refused_and_not_made(admin, ada, command):
    entries = Entry.objects.count()

    status, printed, told = admin(command)

    assert (status, printed, Entry.objects.count()) == (1, "", entries)
    assert "not-found" in told


def test_a_token_for_a_name_that_two_members_share_needs_the_kind(admin, ada):
    assert str(token_for(admin("add-token ada --project fen")[1].strip()).actor) == "human:ada"
    admin("add-agent ada --project fen --operator ada")

    assert admin("add-token ada --project fen")[:2] == (1, "")
    token = admin("add-token agent:ada --project fen")[1].strip()
    assert str(token_for(token).actor) == "agent:ada"
