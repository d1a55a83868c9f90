"""Background work: jobs kept as rows in PostgreSQL, and the Celery workers that run them."""
