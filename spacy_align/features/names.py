"""Countries, nationalities and mentions of one entity (section 4.1.1)."""

from ..english.comparison import both, equal
from ..registry import features
from .grid import Features, Grid


@features.register("spacy_align.Names.v1")
def names(grid: Grid) -> Features:
    (country, people), (other_country, other_people) = grid.source.countries, grid.target.countries
    return {
        "country": equal(country, other_country) | equal(people, other_people),
        "nationality": equal(country, other_people) | equal(people, other_country),
        "same_entity": grid.same_entity & both(grid.source.is_name, grid.target.is_name),
    }
