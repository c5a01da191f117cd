from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update
from sqlalchemy.exc import DBAPIError

from sentinel.errors import SentinelError
from sentinel.store.audit import AuditLog
from sentinel.store.tables.users import Login
from sentinel.store.tokens import Tokens
from sentinel.store.users import Users
from tests.support.api import PASSWORD
from tests.support.tables import rename_table


def test_two_admins_cannot_remove_each_other_at_once(database):
    users = Users(database)

    def remove(user):
        with suppress(SentinelError):
            users.remove(user.id)

    with ThreadPoolExecutor() as pool:
        list(pool.map(remove, [users.add(name, PASSWORD, "admin") for name in "ab"]))
    assert len(users.all()) == 1


def test_a_login_lasts_while_it_is_used_and_ends_when_it_is_not(database):
    users, now = Users(database), datetime.now(UTC)
    token = users.start_login(users.add("wall", PASSWORD))

    def used_with(left):
        with database.writing() as session:
            session.execute(update(Login).values(expires_at=now + left))
        return Users(database).logged_in_as(token)

    assert used_with(timedelta(hours=1))
    with database.reading() as session:
        assert session.scalar(select(Login.expires_at)) > now + timedelta(days=29)
    assert used_with(timedelta(seconds=-1)) is None


def test_logins_and_tokens_end_with_their_user(database):
    users, tokens = Users(database), Tokens(database)
    user = users.add("Night", PASSWORD, "operator")
    with pytest.raises(SentinelError, match="already a user"):
        users.add("night", PASSWORD)
    login, (_, secret) = users.start_login(user), tokens.add("script", "viewer", user.id)
    assert users.logged_in_as(login).name == tokens.use(secret).owner.name == "night"
    users.remove(user.id)
    assert (users.logged_in_as(login), tokens.use(secret)) == (None, None)


def test_the_audit_log_takes_any_text_and_is_searched_for_it_as_text(database):
    audit = AuditLog(database)
    for name in ("100% Hall\0\udce9.mp4", "1000 halls.mp4"):
        audit.record("night", "recording.picked", name)
    assert [entry.subject for entry in audit.latest(9, search="hall 100%")] == ["100% Hall  .mp4"]


def test_only_a_login_in_use_outlasts_the_database_and_never_one_that_has_ended(database):
    users = Users(database)
    users.add("admin", PASSWORD)
    guard, gone = (users.add(name, PASSWORD, "operator") for name in ("guard", "gone"))
    in_use, idle, ended, removed = map(users.start_login, (guard, guard, guard, gone))
    assert all(map(users.logged_in_as, (in_use, ended, removed)))
    users.end_login(ended)
    users.remove(gone.id)
    rename_table(database, "logins", "away")
    assert users.logged_in_as(in_use).name == "guard"
    for token in (idle, ended, removed, "guessed"):
        with pytest.raises(DBAPIError):
            users.logged_in_as(token)


def test_only_one_account_is_the_first(database):
    Users(database).add("day", PASSWORD, as_first=True)
    with pytest.raises(SentinelError, match="Sign in"):
        Users(database).add("night", PASSWORD, as_first=True)
