"""The database: tables, connections, migrations and the queries that services share."""
