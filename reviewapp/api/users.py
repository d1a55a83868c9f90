"""Users and their tokens."""

from datetime import datetime
from typing import Self

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from reviewapp.accounts.models import ApiToken, User
from reviewapp.accounts.roles import Permission, Role
from reviewapp.administration import tokens, users
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging, RecordOut
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable

router = Router(tags=["Users"])
admins = Token(Permission.ADMINISTER)


class UserOut(RecordOut):
    id: int
    username: str
    name: str
    email: str
    role: Role
    may_decide_facts: bool
    is_active: bool
    single_sign_on: bool

    @classmethod
    def of(cls, user: User) -> Self:
        return cls.copy_of(user, single_sign_on=bool(user.sso_subject))


class PasswordOut(Schema):
    user: UserOut
    password: str = Field(description="Shown only this once.")


class UserQuery(Schema):
    q: str = Field("", max_length=300, description="Part of a username, name or e-mail address.")
    role: Role | None = None


class UserChangesIn(Schema):
    name: str | None = None
    email: str | None = None
    role: Role | None = None
    may_decide_facts: bool | None = None
    is_active: bool | None = None

    def given(self) -> dict[str, object]:
        values = self.model_dump(exclude_none=True)
        return {name: storable(value).strip() if isinstance(value, str) else value for name, value in values.items()}


class NewUserIn(UserChangesIn):
    username: str


class TokenOut(Schema):
    id: int
    user_id: int
    label: str
    prefix: str
    created_at: datetime
    last_used_at: datetime | None
    revoked_at: datetime | None


class NewTokenIn(Schema):
    label: str = Field("", max_length=100)


class NewTokenOut(Schema):
    id: int
    token: str = Field(description="Shown only this once.")


@router.get("/me", response=UserOut)
def read_caller(request: HttpRequest) -> UserOut:
    return UserOut.of(caller(request))


@router.get("/users", auth=Token(Permission.ASSIGN), response=Paged[UserOut])
@paginate(Paging, each=UserOut.of)
def list_users(request: HttpRequest, query: Query[UserQuery]) -> QuerySet[User]:
    return users.matching(storable(query.q)).filter(role__in=[query.role] if query.role else Role.values)


@router.post("/users", auth=admins, response=PasswordOut)
def create_user(request: HttpRequest, body: NewUserIn) -> PasswordOut:
    user = User(**body.given())
    try:
        password = users.create(user, actor=caller(request))
    except ValidationError as error:
        raise _invalid(error) from None
    return PasswordOut(user=UserOut.of(user), password=password)


@router.patch("/users/{id}", auth=admins, response=UserOut)
def change_user(request: HttpRequest, id: int, body: UserChangesIn) -> UserOut:
    """Users are never deleted, because the audit log names them. Set `is_active` to false instead."""
    user = get_object_or_404(User, pk=id)
    try:
        users.update(user, actor=caller(request), **body.given())
    except ValidationError as error:
        raise _invalid(error) from None
    return UserOut.of(user)


@router.post("/users/{id}/password", auth=admins, response=PasswordOut)
def reset_password(request: HttpRequest, id: int) -> PasswordOut:
    """Gives the user a new random password, and ends their sessions."""
    user = get_object_or_404(User, pk=id)
    return PasswordOut(user=UserOut.of(user), password=users.reset_password(user, actor=caller(request)))


@router.post("/users/{id}/tokens", auth=admins, response=NewTokenOut)
def issue_token(request: HttpRequest, id: int, body: NewTokenIn) -> NewTokenOut:
    user = get_object_or_404(User, pk=id, is_active=True)
    token = tokens.issue(user, label=storable(body.label), actor=caller(request))
    return NewTokenOut(id=ApiToken.objects.get(digest=tokens.digest_of(token)).pk, token=token)


@router.get("/tokens", response=Paged[TokenOut])
@paginate(Paging)
def list_tokens(request: HttpRequest) -> QuerySet[ApiToken]:
    """Your own tokens; for an admin, everybody's."""
    return tokens.managed_by(caller(request))


@router.delete("/tokens/{id}", response=TokenOut)
def revoke_token(request: HttpRequest, id: int) -> TokenOut:
    token = get_object_or_404(tokens.managed_by(caller(request)), pk=id)
    tokens.revoke(token, actor=caller(request))
    token.refresh_from_db()
    return TokenOut.from_orm(token)


def _invalid(error: ValidationError) -> InvalidInputError:
    problems = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
    return InvalidInputError(" ".join(problem.removeprefix("__all__: ") for problem in problems))
