from django import template

from reviewapp.playbooks import cards

register = template.Library()
register.simple_tag(cards.address, name="playbook_url")
register.simple_tag(cards.waiting_cards, name="waiting_playbooks")
