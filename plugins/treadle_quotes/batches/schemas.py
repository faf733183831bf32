from uuid import UUID

from ninja import Schema


class BatchOut(Schema):
    id: UUID
    name: str
    done: bool
    job_id: UUID | None
