"""What can go wrong between a request and a usable reply."""

from ...device.errors import UserError


class CloudError(UserError):
    """The provider gave no answer, and asking again in other words will not help."""


class UnusableReply(CloudError):
    """The model answered, but with nothing or only a part. It is worth one repair request."""


class Stopped(Exception):
    """The run was stopped. Nothing more is sent, and a reply still on its way is dropped."""

    def __init__(self) -> None:
        super().__init__("The run was stopped.")
