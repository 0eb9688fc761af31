from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._reports import Verification


class Error(Exception):
    """Bad input or a failed check. The message is one line that names the file and the cause."""

    __module__ = "netlathe"


class UsageError(Error, ValueError):
    """An option or argument that makes no sense, whatever the model."""

    __module__ = "netlathe"


class VerificationError(Error):
    """The original ran, and the other model failed or gave other outputs."""

    __module__ = "netlathe"
    verification: Verification
