"""Locks a backup's age key with a passphrase.

pyrage's own passphrases take only what fits in memory, and tune scrypt to the machine. On a quick one that
takes a gigabyte, which the machine that has to restore may not have.
"""

import base64
import os

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from django.core.management import CommandError
from pyrage import x25519

# Backups that exist depend on these.
_SALT_BYTES, _COST = 16, {"n": 2**17, "r": 8, "p": 1}  # 128 MiB


def lock(key: "x25519.Identity", passphrase: str) -> bytes:
    salt = os.urandom(_SALT_BYTES)
    return salt + _cipher(passphrase, salt).encrypt(str(key).encode())


def unlock(locked: bytes, passphrase: str) -> "x25519.Identity":
    salt, token = locked[:_SALT_BYTES], locked[_SALT_BYTES:]
    try:
        return x25519.Identity.from_str(_cipher(passphrase, salt).decrypt(token).decode())
    except InvalidToken:
        raise CommandError("That passphrase does not open this backup.") from None


def _cipher(passphrase: str, salt: bytes) -> Fernet:
    derived = Scrypt(salt, length=32, **_COST).derive(passphrase.encode(errors="surrogateescape"))
    return Fernet(base64.urlsafe_b64encode(derived))
