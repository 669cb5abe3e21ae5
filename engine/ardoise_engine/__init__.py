"""The mathematics of Ardoise: drawing questions and marking typed answers exactly.

The names below are the public interface. Submodules are internal.
"""

from ardoise_engine.answers.verdict import Status, Verdict, check

__all__ = ["Status", "Verdict", "check"]
