from django import template

from memory.facts.judging.verdicts import verdict_on, wants_verdict

register = template.Library()
register.filter(verdict_on)
register.filter(wants_verdict)
