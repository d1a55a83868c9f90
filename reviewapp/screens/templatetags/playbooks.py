from django import template

from extraction.fields import FieldType
from reviewapp.catalog.models import TypeField
from reviewapp.screens.playbooks import cards

register = template.Library()
register.simple_tag(cards.playbook_url)
register.simple_tag(cards.card_of, name="playbook_card")


@register.simple_tag
def type_of_field(label: str) -> str:
    """The type of the field with that label, since a playbook's backtest stores labels and not names."""
    return TypeField.objects.filter(label=label).values_list("field__type", flat=True).first() or FieldType.TEXT
