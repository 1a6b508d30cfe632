"""Hours, free times and bookings."""
