"""The agenda and the next question."""
