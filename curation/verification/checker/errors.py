"""How the checker says no."""


class Rejected(Exception):
    """The evidence does not establish what it claims. That is no proof of the opposite."""


class Undefined(Rejected):
    """A formula has no real value at this point."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)
