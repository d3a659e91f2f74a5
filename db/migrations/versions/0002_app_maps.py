"""The maps of apps."""

from alembic import op
from sqlalchemy import Boolean, Column, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "app_map",
        Column("owner", String, primary_key=True),
        Column("demo", Boolean, primary_key=True),
        Column("package", String, primary_key=True),
        Column("data", String, nullable=False),
    )
