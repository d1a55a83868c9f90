from django import template

from reviewapp.demo.models import Demo

register = template.Library()


@register.simple_tag
def current_demo() -> Demo | None:
    return Demo.objects.select_related("first", "second").only("first__status", "second__status").first()
