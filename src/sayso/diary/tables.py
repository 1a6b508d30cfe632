"""The diary's tables. A time is seconds since 1970."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from sayso.storage.tables import Serial, key, metadata, personal_columns, required

bookings = Table(
    "bookings",
    metadata,
    key("id"),
    required("business"),
    required("reference"),
    required("starts", BigInteger),
    required("ends", BigInteger),
    required("status"),
    required("choices"),
    Column("names", Text),  # what those of its choices that have no scopes were called when they were made
    required("party", Integer),
    required("name"),
    required("name_words"),  # folded, for staff to search by
    Column("customer", Text),  # whom it is for; the actor is who made it
    Column("subject_type", Text),  # the catalog entity that it is for
    Column("subject_id", Text),
    required("parameters"),
    Column("source", Text),  # what an imported booking was called where it came from
    required("version", Integer),
    required("changed_at", Double),
    *personal_columns(),
    Index("bookings_reference", "business", "reference", unique=True),
    Index("bookings_source", "business", "source", unique=True),
    Index("bookings_starts", "business", "starts"),
    Index("bookings_customer", "business", "customer", "starts"),
    Index("bookings_subject", "business", "subject_id", "starts"),
)

# One row for each entity of a booking, resource or not, so that a dimension can become a resource later.
holds = Table(
    "booking_holds",
    metadata,
    key("booking"),
    key("dimension"),
    required("business"),
    required("entity"),
    required("starts", BigInteger),
    required("ends", BigInteger),  # after the buffer
    required("party", Integer),
    Column("capacity", Integer),  # set if a relation gave it, in place of the entity's own
    Column("session", Text),  # what it shares with others who start at the same time
    required("live", Boolean),
    Index("booking_holds_entity", "business", "dimension", "entity", "ends"),
)

# Customers who may see, move and cancel one booking that is not their own.
guests = Table(
    "booking_guests", metadata, key("booking"), key("customer"), Index("booking_guests_customer", "customer")
)

changes = Table(
    "booking_changes",
    metadata,
    Column("id", Serial, primary_key=True),
    required("business"),
    required("booking"),
    required("at", Double),
    required("action"),
    required("starts", BigInteger),
    *personal_columns(),
    Index("booking_changes_booking", "booking"),
)

feeds = Table(
    "booking_feeds",
    metadata,
    key("token_hash"),
    required("business"),
    required("owner"),  # the staff user whose scopes it has
    required("choices"),
    required("created_at", Double),
)
