from django.apps import AppConfig


class FoundationConfig(AppConfig):
    name = "foundation"

    def ready(self) -> None:
        import foundation.sql  # noqa: F401  (it must hear of every connection)
