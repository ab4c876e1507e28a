"""The SQLite formats. All of the project's SQL is here."""
