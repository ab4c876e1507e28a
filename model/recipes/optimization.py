"""Full-batch fitting of small models."""

from collections.abc import Callable
from typing import Any

import torch

from foreword.index.array_types import Floats


def minimize_loss(compute_loss: Callable[..., Any], *parameters: Any) -> list[Floats]:
    optimizer = torch.optim.LBFGS(
        [each.requires_grad_() for each in parameters], max_iter=200, line_search_fn="strong_wolfe"
    )

    def compute_gradient() -> Any:
        optimizer.zero_grad()
        (loss := compute_loss(*parameters)).backward()
        return loss

    optimizer.step(compute_gradient)
    print(f"loss {compute_gradient().item():.3f}", flush=True)
    return [each.detach().numpy() for each in parameters]
