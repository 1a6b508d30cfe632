"""Bookings, orders and leads for a business with no system of its own, written on the library API."""
