"""Whether a reply is a plain yes or no."""

from sayso.language.consent.verdict import Consent, judge

__all__ = ["Consent", "judge"]
