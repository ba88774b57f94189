"""Telling admins that proposals wait."""
