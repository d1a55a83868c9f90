"""Memory's part of the API."""

from ninja import Router

from reviewapp.governance.api import authoring, episodes, facts, policy

router = Router()
for module in (facts, authoring, episodes, policy):
    router.add_router("", module.router)
