"""Array types that the indexes and the completion core share."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type WordIds = NDArray[np.intp]
