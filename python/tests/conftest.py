import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

# The same examples on every run. CUB_EXT_DRAWS sets their number, as it does for the C++ tests.
settings.register_profile(
    "seeded",
    max_examples=int(os.environ.get("CUB_EXT_DRAWS", "40")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
