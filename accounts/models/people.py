import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower

NAME_LIMIT = 80


class Role(models.TextChoices):
    MEMBER = "member"
    ADMIN = "admin"
    OWNER = "owner"


class Person(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=NAME_LIMIT, blank=True)
    is_active = models.BooleanField(default=True)
    is_vouched_for = models.BooleanField(default=False, help_text="The operator or the provider says it is theirs.")
    is_operator = models.BooleanField(default=False, help_text="Used the set-up link.")
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["Person"]()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(name="person_email_is_lower_case", condition=models.Q(email=Lower("email")))
        ]

    def __str__(self) -> str:
        return self.name or self.email


class Team(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=NAME_LIMIT)
    waiting_limit = models.PositiveIntegerField(default=50, help_text="Proposals that may wait per person.")
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    mail_when_waiting = models.BooleanField(default=True, help_text="For an admin: be told of proposals by mail.")
    is_incognito = models.BooleanField(default=False, help_text="None of their chats is captured.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_membership_per_team", fields=["team", "person"])]


class Exclusion(models.Model):
    """Someone whom an admin removed, and whom their domain must not admit again. It outlives their account."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64, help_text="Of their address, or of their subject at the provider.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_exclusion_per_digest", fields=["team", "digest"])]


class Invitation(models.Model):
    """For one address and one use or, without an address, the team's link for anyone who has it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=10, choices=Role)
    invited_by = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_invitation_per_address", fields=["team", "email"])]
