import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
            print(overview())
        else:
            # Django's commands are modules, so their names have underscores.
            execute_from_command_line(["commonbrain", sys.argv[1].replace("reset-", "reset_"), *sys.argv[2:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def overview() -> str:
    return """\
usage: commonbrain COMMAND [--help]

  serve           Run everything: web, worker, scheduler, and Postgres and Redis unless you have your own
  provision       Create a team, a member and an API token, and print the token
  reset-password  Print a link that lets a person choose a new password
  model           Say how the embedding model is; install it, cancel that, or retry

To run the parts yourself:
  prepare         Migrate the database, and print the set-up link if nobody has used it
  web             The web server
  worker          The background worker
  scheduler       The scheduler; run exactly one

Django's own commands work too: commonbrain help --commands"""
