"""Memory's part of the API."""

from ninja import Router

from reviewapp.api.memory import episodes, fact_editing, fact_recall, layouts, policy

router = Router()
# Operations on one path must share a router, so `fact_editing` adds to that of `facts`.
for module in (fact_editing, fact_recall, episodes, layouts, policy):
    router.add_router("", module.router)
