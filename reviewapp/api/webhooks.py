"""Webhooks and their delivery log, for programs."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging
from reviewapp.notices import webhook_editing
from reviewapp.notices.models import Delivery, DeliveryState, Endpoint, Topic

router = Router(tags=["Webhooks"], auth=Token(Permission.ADMINISTER))


class WebhookIn(Schema):
    url: str
    topics: list[Topic] = list(Topic)
    allow_internal: bool = False
    is_active: bool = True


class WebhookChangeIn(Schema):
    url: str | None = None
    topics: list[Topic] | None = None
    allow_internal: bool | None = None
    is_active: bool | None = None


class WebhookOut(WebhookIn):
    id: int
    secret: str


class AttemptOut(Schema):
    at: datetime
    status_code: int | None
    error: str


class DeliveryOut(Schema):
    id: UUID
    message_id: str = Field(description="Sent as the `webhook-id` header.")
    created_at: datetime
    state: DeliveryState
    body: str
    next_attempt_at: datetime | None
    attempts: list[AttemptOut]


class DeliveryQuery(Schema):
    state: DeliveryState | None = None


@router.get("/webhooks", response=Paged[WebhookOut])
@paginate(Paging)
def list_webhooks(request: HttpRequest) -> QuerySet[Endpoint]:
    return Endpoint.objects.all()


@router.post("/webhooks", response=WebhookOut)
def add_webhook(request: HttpRequest, body: WebhookIn) -> Endpoint:
    return webhook_editing.save_endpoint(Endpoint(), user=caller(request), **body.model_dump(mode="json"))


@router.get("/webhooks/{id}", response=WebhookOut)
def read_webhook(request: HttpRequest, id: int) -> Endpoint:
    return get_object_or_404(Endpoint, pk=id)


@router.patch("/webhooks/{id}", response=WebhookOut)
def change_webhook(request: HttpRequest, id: int, body: WebhookChangeIn) -> Endpoint:
    """Only the keys that are sent change."""
    endpoint = get_object_or_404(Endpoint, pk=id)
    wanted = WebhookIn.model_validate(endpoint).model_dump(mode="json") | body.model_dump(
        mode="json", exclude_none=True
    )
    return webhook_editing.save_endpoint(endpoint, user=caller(request), **wanted)


@router.delete("/webhooks/{id}", response={204: None})
def remove_webhook(request: HttpRequest, id: int) -> None:
    webhook_editing.remove_endpoint(get_object_or_404(Endpoint, pk=id), user=caller(request))


@router.get("/webhooks/{id}/deliveries", response=Paged[DeliveryOut])
@paginate(Paging)
def list_deliveries(request: HttpRequest, id: int, query: Query[DeliveryQuery]) -> QuerySet[Delivery]:
    """Newest first."""
    deliveries = get_object_or_404(Endpoint, pk=id).deliveries.prefetch_related("attempts")
    return deliveries.filter(state=query.state) if query.state else deliveries


@router.post("/webhooks/{id}/deliveries/{delivery_id}/redeliver", response=DeliveryOut)
def redeliver_message(request: HttpRequest, id: int, delivery_id: UUID) -> Delivery:
    delivery = get_object_or_404(Delivery, endpoint__pk=id, pk=delivery_id)
    webhook_editing.redeliver(delivery.endpoint, [delivery], user=caller(request))
    return delivery
