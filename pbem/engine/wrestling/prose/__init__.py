"""Wrestling strategies in plain words."""

from pbem.engine.wrestling.prose.dialect import WrestlingDialect
from pbem.engine.wrestling.prose.language import Language

__all__ = ["Language", "WrestlingDialect"]
