"""The forms for signing in and for creating the first account."""

from flask_wtf import FlaskForm
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length, ValidationError

from sentinel.store.credentials import (
    LONGEST_NAME,
    LONGEST_PASSWORD,
    SHORTEST_PASSWORD,
    folded,
    is_name,
)


def _ordinary(_form: FlaskForm, field: StringField) -> None:
    if not is_name(folded(field.data)):
        raise ValidationError(f"Use up to {LONGEST_NAME} ordinary characters.")


_NAME_CHECKS = (DataRequired("Enter a name."), _ordinary)


class LoginForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", _NAME_CHECKS)
    password = PasswordField("Password", [InputRequired("Enter your password.")])


class SetupForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", _NAME_CHECKS)
    password = PasswordField(
        "Password",
        [
            Length(
                SHORTEST_PASSWORD,
                LONGEST_PASSWORD,
                "Use at least %(min)d characters, and at most %(max)d.",
            )
        ],
        description=f"At least {SHORTEST_PASSWORD} characters.",
    )
    repeated = PasswordField("Password again", [EqualTo("password", "The passwords differ.")])
