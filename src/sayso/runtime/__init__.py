"""One turn from end to end, the only caller of providers, and work that falls due."""
