"""The declarative base, and the column types that make SQLite and PostgreSQL behave alike."""

import json
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any, ClassVar, Literal

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    CursorResult,
    DateTime,
    Dialect,
    Executable,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlalchemy.types import TypeEngine

Json = dict[str, Any]


class _Words(TypeDecorator[str]):
    """Text from anywhere. Databases refuse NUL and stray surrogates, and mail has both."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "").encode(errors="replace").decode()


class _Converted(TypeDecorator[Any]):
    """A column whose values are converted as they are written and read. None is always NULL."""

    impl: Any = Text
    cache_ok = True

    def __init__(
        self, impl: TypeEngine[Any], write: Callable[[Any], Any], read: Callable[[Any], Any]
    ) -> None:
        self.impl, self.write, self.read = impl, write, read

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self.write(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self.read(value)


# SQLite would drop the zone without converting.
_UTC_TIME = _Converted(
    DateTime(),
    write=lambda moment: moment.astimezone(UTC).replace(tzinfo=None),
    read=lambda moment: moment.replace(tzinfo=UTC),
)
# Empty bytes stay empty.
_ZIPPED_BYTES = _Converted(
    LargeBinary(),
    write=lambda data: data and zlib.compress(data),
    read=lambda data: data and zlib.decompress(data),
)
ZIPPED_TEXT = _Converted(_ZIPPED_BYTES, lambda text: text.encode(errors="replace"), bytes.decode)
ZIPPED_JSON = _Converted(
    _ZIPPED_BYTES, lambda value: json.dumps(value, separators=(",", ":")).encode(), json.loads
)


def json_of(shape: Any) -> TypeEngine[Any]:
    """The column type for an immutable Python value of this shape, stored as JSON."""
    adapter = cache(lambda: TypeAdapter(shape))  # slow to build, so not at import
    return _Converted(
        JSON(none_as_null=True),
        write=lambda value: adapter().dump_python(value, mode="json"),
        read=lambda stored: adapter().validate_python(stored),
    )


def run(session: Session, statement: Executable, **values: object) -> CursorResult[Any]:
    """Executes a statement for plain rows, which load much faster than the ORM's."""
    if session.autoflush:
        session.flush()
    return session.connection().execute(statement, values)


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        datetime: _UTC_TIME,
        bytes: _ZIPPED_BYTES,
        str: _Words,
        Literal: _Words,
        Json: JSON(none_as_null=True),
        list[Json]: JSON(none_as_null=True),
    }

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
