"""Index the inbox and the outbox in the order that they are worked through."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_index("ix_inbox_state", "inbox")
    op.create_index("ix_inbox_state_arrived_at_id", "inbox", ["state", "arrived_at", "id"])
    op.drop_index("ix_outbox_state", "outbox")
    op.create_index("ix_outbox_state_attempts_id", "outbox", ["state", "attempts", "id"])
