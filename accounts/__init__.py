"""Who is acting: people, teams, roles, invitations, agents and tokens."""
