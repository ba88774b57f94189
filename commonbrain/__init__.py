"""Wiring: settings, routes, the command and the embedded services."""
