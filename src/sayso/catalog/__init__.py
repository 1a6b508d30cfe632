"""Entities and their relations: apply an event, find by name, narrow, split."""
