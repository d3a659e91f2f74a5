"""Faults that a person can act on. Anything else is a bug and is raised as it is."""


class UserError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""


class PhoneError(UserError):
    """The phone could not do what was asked, and did nothing."""


class PhoneLost(PhoneError):
    """The phone is unplugged, unauthorised or not answering. It may come back."""


class OutcomeUnknown(UserError):
    """An action was sent and its reply was lost. It must not be sent again."""
