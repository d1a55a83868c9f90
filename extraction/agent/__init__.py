"""The tools that a playbook runs, the working memory that they share, and in `driver` the optional model."""
