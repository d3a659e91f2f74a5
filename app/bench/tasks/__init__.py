"""The benchmark's tasks on the demo phone. Some are for tuning; the rest are held out for measuring."""

from . import clock, contacts, cross_app, impossible, messages, notes, notifications, settings, wallet
from .grading import Grade
from .template import Task, Template

TEMPLATES = [
    template
    for module in (settings, clock, contacts, messages, notes, wallet, notifications, cross_app, impossible)
    for template in vars(module).values()
    if isinstance(template, Template)
]

__all__ = ["TEMPLATES", "Grade", "Task", "Template"]
