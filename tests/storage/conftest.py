from sealing import lab_fixture  # noqa: F401
