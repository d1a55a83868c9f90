"""The tools that a playbook runs, and the working memory that they share."""
