"""Which class runs each format of season."""

from pbem.league.competition import Competition
from pbem.league.federation.season import Federation
from pbem.league.options import FEDERATION, Options


def format_of(options: Options) -> type[Competition]:
    return Federation if options.format == FEDERATION else Competition
