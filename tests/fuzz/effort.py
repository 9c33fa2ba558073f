"""How hard to look. FUZZ_EFFORT multiplies the number of examples."""

import os

from hypothesis import HealthCheck, settings


def examples(count, **more):
    # The health checks time the generators, which says nothing on a busy machine.
    return settings(
        max_examples=count * int(os.environ.get("FUZZ_EFFORT", "1")),
        suppress_health_check=list(HealthCheck),
        **more,
    )
