"""The optional transformer: its installation, worker process and word probabilities. See docs/neural.md.

The calling process needs only `supervisor`, `client`, `messages`, `prompt`, `installation` and `manifest`, which do not
import the `neural` extra. The other modules run in the worker process or in `foreword download`.
"""

import os

# Both libraries send telemetry unless these variables are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
