"""OAuth 2.1 for connectors, on django-oauth-toolkit. What it grants is a Connection."""
