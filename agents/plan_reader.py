"""The public way to read a plan or a routine."""

from .plans.reader import PlanError, read_plan, read_plan_file, read_routine_file

__all__ = ["PlanError", "read_plan", "read_plan_file", "read_routine_file"]
