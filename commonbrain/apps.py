from django.apps import AppConfig


class CommonbrainConfig(AppConfig):
    name = "commonbrain"

    def ready(self) -> None:
        import commonbrain.celery  # noqa: F401  (actions wake tasks by name, through the default app)
