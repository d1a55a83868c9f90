from tests.reviewapp.learning.conftest import team  # noqa: F401
