"""The ways in which a provider's function says no. Raising one undoes whatever the function had written."""

from typing import Any, Literal

from sayso.operations.request import Answer


class Refusal(Exception):
    status: Literal["needs_input", "conflict", "failed"]

    def __init__(self, code: str = "", message: str = "", **data: Any) -> None:
        """The code picks the template `failed_<code>`, if there is one. The message is shown to the person."""
        super().__init__(message or code)
        self.code, self.data = code or None, data | ({"message": message} if message else {})

    def answer(self) -> Answer:
        return Answer(status=self.status, error_code=self.code, data=self.data)


class Failed(Refusal):
    """It cannot be done."""

    status = "failed"


class Conflict(Refusal):
    """What was chosen has gone, and the person is offered what is left."""

    status = "conflict"


class NeedsInput(Refusal):
    """These fields are asked for, and a new summary needs a new yes."""

    status = "needs_input"

    def __init__(self, *missing: str, message: str = "", **data: Any) -> None:
        super().__init__("needs_input", message, missing=list(missing), **data)
