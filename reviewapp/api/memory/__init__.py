"""Memory's part of the API."""

from ninja import Router

from reviewapp.api.memory import episodes, fact_editing, policy

router = Router()
# Operations on one path must share a router, so `authoring` adds to that of `facts`.
for module in (fact_editing, episodes, policy):
    router.add_router("", module.router)
