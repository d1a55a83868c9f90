"""Every route, for every role and for nobody. A new route fails here until it declares a permission."""

import re
import uuid
from dataclasses import dataclass

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver

from reviewapp.accounts.roles import Permission, Role
from reviewapp.administration import tokens
from reviewapp.api.root import api
from reviewapp.web.permissions import REFUSALS

PUBLIC = {"/login", "/login/sso", "/login/sso/callback", "/logout"}
API_DESCRIPTION = {"/api/v1/", "/api/v1/docs", "/api/v1/openapi.json"}
EXAMPLES = {"uuid": str(uuid.UUID(int=1)), "int": "999999"}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    permission: Permission | None


def url_patterns(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from url_patterns(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            route = prefix + str(pattern.pattern)
            yield re.sub(r"<(?:(\w+):)?\w+>", lambda found: EXAMPLES.get(found[1], "999999"), route), pattern.callback


def screens():
    for path, view in url_patterns():
        if not path.startswith("/api/v1/") and path not in PUBLIC:
            for method in ("GET", "POST"):
                yield Route(method, path, getattr(view, "required_permission", None))


def operations():
    for router in api._get_bound_routers():
        for path, view in router.path_operations.items():
            address = re.sub(
                r"\{(?:(\w+):)?\w+\}", lambda found: EXAMPLES.get(found[1], "999999"), f"/api/v1/{router.prefix}/{path}"
            )
            for operation in view.operations:
                declared = getattr(next(iter(operation.auth_callbacks), None), "required_permission", None)
                yield from (Route(method, re.sub("/+", "/", address), declared) for method in operation.methods)


def visit(client, route, **headers):
    with transaction.atomic():
        response = client.generic(route.method, route.path, headers=headers)
        transaction.set_rollback(True)
    return response


def is_refused_for_role(response):
    return response.status_code == 403 and any(reason in response.text for reason in REFUSALS.values())


def test_every_route_declares_a_permission():
    routes = [*screens(), *operations()]
    assert [route for route in routes if route.permission is None] == []
    assert {route.path for route in routes} | PUBLIC | API_DESCRIPTION == {path for path, _ in url_patterns()}


def test_nobody_gets_past_the_login(client, db):
    for route in [*screens(), Route("GET", "/api/v1/docs", None), Route("GET", "/api/v1/openapi.json", None)]:
        assert visit(client, route, Accept="text/html").get("Location", "").startswith("/login?next="), route
    for route in operations():
        assert visit(client, route).status_code == 401, route


def test_a_session_is_no_token_and_a_token_no_session(client, client_for, admin):
    signed_in, bearer = client_for(admin), f"Bearer {tokens.issue(admin)}"
    assert {visit(signed_in, route).status_code for route in operations()} == {401}
    assert {visit(client, route, Authorization=bearer).status_code for route in screens()} == {302}


@pytest.mark.parametrize(("role", "may_decide_facts"), [*((role, False) for role in Role), (Role.REVIEWER, True)])
def test_each_role_reaches_exactly_what_it_may(make_user, client_for, role, may_decide_facts):
    user = make_user("someone", role, may_decide_facts=may_decide_facts)
    client = client_for(user)
    for route in [*screens(), *operations()]:
        # A token for each call keeps the walk under the rate limit.
        response = visit(client, route, Authorization=f"Bearer {tokens.issue(user)}")
        assert is_refused_for_role(response) != user.can(route.permission), route
        assert response.status_code not in (401, 429, 500), route


def test_the_right_to_read_allows_no_write_but_revoking_ones_own_token():
    writes = {
        f"{each.method} {each.path}" for each in operations() if each.method != "GET" and each.permission == "read"
    }
    assert writes == {"DELETE /api/v1/tokens/999999"}
