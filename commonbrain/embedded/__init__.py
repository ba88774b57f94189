"""Postgres and Redis for an installation that brings neither, and the processes that `serve` runs."""
