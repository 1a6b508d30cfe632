"""The built-in provider's endpoints."""

from sayso.providers.builtin import bookings, records
from sayso.providers.python.endpoints import Endpoints

endpoints = Endpoints()

endpoints.local("list_slots")(bookings.list_slots)
endpoints.local("list_bookings")(bookings.list_bookings)
endpoints.local("create_booking", writes=True)(bookings.create_booking)
endpoints.local("move_booking", writes=True)(bookings.move_booking)
endpoints.local("cancel_booking", writes=True)(bookings.cancel_booking)
endpoints.local("list_orders")(records.list_orders)
endpoints.local("create_order", writes=True)(records.create_order)
endpoints.local("create_lead", writes=True)(records.create_lead)
