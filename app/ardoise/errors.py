"""Refusals meant for the user. The web layer translates them; commands print them in English."""


class RefusalError(Exception):
    """`template` is an English sentence whose `%(name)s` gaps come from `values`."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values


class NotFoundError(RefusalError):
    pass


class ConflictError(RefusalError):
    """The request was made against a state that has since changed."""


class ForbiddenError(RefusalError):
    pass


class ThrottledError(RefusalError):
    """Its values include the `minutes` to wait."""


class StorageError(RefusalError):
    pass
