import gc
import os
import re
import sys


def main() -> None:
    gc.set_threshold(50_000)  # at Python's own 700, a start or a large page spends much of its time collecting
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
            print(overview())
        else:
            # Django's commands are modules, so their names have underscores.
            execute_from_command_line(["commonbrain", re.sub(r"(?<=\w)-", "_", sys.argv[1]), *sys.argv[2:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def overview() -> str:
    return """\
usage: commonbrain COMMAND [--help]

  serve           Run everything: web, worker, scheduler, and Postgres and Redis unless you have your own
  provision       Create a team, a member and an API token, and print the token
  reset-password  Print a link that lets a person choose a new password
  sign-in-link    Print a link that signs a person in, even where single sign-on is required
  reset-sso       Give an account to whoever next proves its address by single sign-on
  remove-second-factor
                  Let a person who has lost their codes sign in without one
  delete-person   Delete an account, after saying what goes
  delete-team     Delete a team, after saying what goes
  model           Say how the embedding model is; install it, cancel that, or retry
  stats           Count people, agents, facts and disk
  doctor          Check every part, and say how to mend what is wrong
  backup          Write the whole database to one file
  restore         Put a backup into this installation
  upkeep          Propose merges, better topics and summaries
  export-team     Write a team's archive
  import-team     Restore a team's archive from another server

To run the parts yourself:
  prepare         Migrate the database, and print the set-up link if nobody has used it
  web             The web server
  worker          The background worker
  scheduler       The scheduler; run exactly one

Django's own commands work too: commonbrain help --commands"""
