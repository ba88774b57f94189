from dataclasses import replace


def choose(settings, **options):
    settings.OPERATING = replace(settings.OPERATING, **options)
