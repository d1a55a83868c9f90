"""Memory's thresholds."""

from decimal import Decimal
from typing import Any

from django import forms

from memory.models import Policy
from memory.upkeep.policy import SETTINGS


class PercentField(forms.DecimalField):
    """A share of one, shown and typed as a percentage."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, decimal_places=2, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{Decimal(str(value)).scaleb(2):f}" if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        return float(super().clean(value) / 100)


class PolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Policy
        fields = [name for name in SETTINGS if name != "frozen"]
        field_classes = {"pending_from": PercentField, "active_above": PercentField}
        help_texts = {"days_to_live": "From a fact's last confirmation to its expiry. A change moves active facts too."}
        labels = {
            "documents_to_propose": "Documents to propose a fact",
            "issuers_to_widen": "Issuers to widen a fact",
            "pending_from": "Pending from (%)",
            "active_above": "Active above (%)",
            "days_to_live": "Time to live (days)",
            "backtest_documents": "Documents in a backtest",
            "token_budget": "Length of a brief (tokens)",
            "days_to_archive": "Archive episodes after (days)",
        }
