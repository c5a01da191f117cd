"""The forms for signing in and for creating the first account."""

from flask_wtf import FlaskForm
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length, Regexp

SHORTEST_PASSWORD = 10

_NAME_CHECKS = (
    DataRequired("Enter a name."),
    Regexp(r"[^\x00-\x1f\x7f]{1,64}\Z", message="Use up to 64 ordinary characters."),
)


class LoginForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", _NAME_CHECKS)
    password = PasswordField("Password", [InputRequired("Enter your password.")])


class SetupForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", _NAME_CHECKS)
    password = PasswordField(
        "Password",
        [Length(min=SHORTEST_PASSWORD, message="Use at least %(min)d characters.")],
        description=f"At least {SHORTEST_PASSWORD} characters.",
    )
    repeated = PasswordField("Password again", [EqualTo("password", "The passwords differ.")])
