"""Looking after what is stored: backup, retention, and the export and erasure of one person."""
