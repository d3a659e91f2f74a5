"""Runs, events, the ledger and routines, with a view for each kind of record."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, Integer, String
from sqlalchemy.types import TypeEngine

revision = "0001"
down_revision = None

# view: (the kind of event, its columns as paths into the event)
VIEWS = {
    "plan_version": ("plan_proposed", "version author finished failure plan"),
    "step": ("action_started", "step action allowed_because risk"),
    "frame": ("screen_seen", "frame package width height secure"),
    "verdict": ("step_judged", "step frame judgement.verdict judgement.by judgement.evidence skipped"),
    "request": ("request_sent", "request purpose destination body"),
    "reply": ("reply_received", "request status tokens tokens_estimated body"),
    "question": ("question_asked", "question topic step message"),
    "decision": ("question_answered", "question choice text"),
}


def required(kind: type[TypeEngine], names: str) -> list[Column]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "run",
        Column("id", String, primary_key=True),
        *required(String, "owner status task serial"),
        *required(Float, "started_at"),
        Column("ended_at", Float),
        Column("answer", String),
        *required(Integer, "steps cloud_calls bytes_sent tokens"),
    )
    op.create_index("run_by_owner", "run", ["owner", "started_at"])
    op.create_index("run_by_status", "run", ["status"])
    op.create_table(
        "event",
        Column("id", Integer, primary_key=True),
        Column("run_id", String, ForeignKey("run.id", ondelete="CASCADE"), nullable=False),
        *required(String, "kind data"),
        sqlite_autoincrement=True,
    )
    op.create_index("event_by_run", "event", ["run_id"])
    op.create_index("event_by_kind", "event", ["kind"])
    op.create_table(
        "ledger",
        Column("number", Integer, primary_key=True),
        *required(Float, "at"),
        *required(String, "kind run_id owner"),
        Column("event_id", Integer),
        Column("digest", String),
        *required(String, "hash"),
    )
    op.create_table(
        "ledger_head",
        Column("id", Integer, primary_key=True),
        *required(Integer, "number"),
        *required(String, "hash"),
    )
    op.create_table(
        "routine",
        Column("owner", String, primary_key=True),
        Column("id", String, primary_key=True),
        *required(String, "task data"),
        *required(Float, "saved_at"),
    )
    op.create_index("routine_by_task", "routine", ["owner", "task"], unique=True)
    for view, (kind, paths) in VIEWS.items():
        columns = [f"json_extract(data, '$.{path}') AS \"{path.split('.')[-1]}\"" for path in ["at", *paths.split()]]
        op.execute(f"CREATE VIEW {view} AS SELECT id, run_id, {', '.join(columns)} FROM event WHERE kind = '{kind}'")
