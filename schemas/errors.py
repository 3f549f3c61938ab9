"""The error that users see."""


class AuditError(Exception):
    """Bad input or usage. The message says where, what and how to mend it."""
