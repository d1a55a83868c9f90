"""Procedural memory: playbooks by document type and issuer, their versions, and how they are learned."""
