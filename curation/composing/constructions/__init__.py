"""The constructions. Each needs another idea of the solver."""

from curation.composing.constructions import chains, fractions, products, sequences, symmetric
from curation.composing.constructions.triangles import area
from curation.composing.proposals import Construction

CONSTRUCTIONS: dict[str, Construction] = {
    "roots": chains.roots,
    "denominators": fractions.denominators,
    "two_points": symmetric.two_points,
    "powers": chains.powers,
    "area": area,
    "means": chains.means,
    "limit": fractions.limit,
    "reciprocals": chains.reciprocals,
    "n_variables": sequences.n_variables,
    "three_factors": products.three_factors,
    "balance": chains.balance,
    "ravi": fractions.ravi,
    "boundary": products.boundary,
}
# These have few shapes, or few tidy problems, so they take only every second turn.
RARE = frozenset(CONSTRUCTIONS) - {"roots", "two_points", "powers", "area", "means", "ravi"}
