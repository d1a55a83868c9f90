"""Episodic memory: diagnosing what reviewers corrected, and the findings that each approved document gives."""
