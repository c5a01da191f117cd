from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, select, text, update

from sentinel.errors import SentinelError
from sentinel.paths import shipped
from sentinel.store.credentials import digest
from sentinel.store.database import open_database
from sentinel.store.tables.users import Login
from sentinel.store.users import Users
from tests.support.api import PASSWORD


def test_users_from_before_roles_become_admins_and_stay_signed_in(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'sentinel.db'}")
    with engine.begin() as connection:
        settings = Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(settings, "0001")
        connection.execute(text("INSERT INTO users VALUES (1, 'guard', '', '2020-01-01 00:00:00')"))
        login = text("INSERT INTO logins VALUES (:hash, 1, '2999-01-01 00:00:00')")
        connection.execute(login, {"hash": digest("token")})
    engine.dispose()
    with open_database(None, tmp_path) as database:
        assert Users(database).logged_in_as("token").role == "admin"


def test_two_admins_cannot_remove_each_other_at_once(tmp_path):
    with open_database(None, tmp_path) as database:
        users = Users(database)

        def remove(user):
            with suppress(SentinelError):
                users.remove(user.id)

        with ThreadPoolExecutor() as pool:
            list(pool.map(remove, [users.add(name, PASSWORD, "admin") for name in "ab"]))
        assert len(users.all()) == 1


def test_a_login_lasts_while_it_is_used_and_ends_when_it_is_not(tmp_path):
    with open_database(None, tmp_path) as database:
        users, now = Users(database), datetime.now(UTC)
        token = users.start_login(users.add("wall", PASSWORD))

        def used_with(left):
            with database.writing() as session:
                session.execute(update(Login).values(expires_at=now + left))
            return users.logged_in_as(token)

        assert used_with(timedelta(hours=1))
        with database.reading() as session:
            assert session.scalar(select(Login.expires_at)) > now + timedelta(days=29)
        assert used_with(timedelta(seconds=-1)) is None
