from tests.app.world import world  # noqa: F401
