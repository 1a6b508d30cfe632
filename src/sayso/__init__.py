"""Sayso: one conversational agent for every kind of business."""
