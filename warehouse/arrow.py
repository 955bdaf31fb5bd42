"""Arrow's kernels. `pyarrow.compute` makes its functions at run time, so a type checker can't see them."""

from typing import Any

import pyarrow.compute

pc: Any = pyarrow.compute
