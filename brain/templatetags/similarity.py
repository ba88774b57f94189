from django import template

from brain.web.similarity import notice_for

register = template.Library()
register.simple_tag(notice_for, name="similarity_notice")
