"""Typed rules about how to read a filing: what they are, how they run, and how a correction reveals one."""
