"""Ids for runs, frames, requests, questions and routines."""

import uuid


def new_id() -> str:
    return uuid.uuid4().hex[:12]
