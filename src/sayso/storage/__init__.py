"""Tables, migrations, transactions and the lock."""
