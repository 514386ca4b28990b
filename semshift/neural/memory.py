"""Telling that PyTorch ran out of memory, which it reports as it does any other failure."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from semshift.domain.errors import SemshiftError

_ON_GPU = re.compile(r"(CUDA|HIP|MPS).*out of memory|CUBLAS_STATUS_ALLOC_FAILED")
# PyTorch's allocator; then a file that cannot be mapped, on Unix and on Windows, whose messages are translated.
_ON_CPU = re.compile(r"DefaultCPUAllocator|bad.alloc|Cannot allocate memory|(error|code:) <?1455")


@contextmanager
def explaining_memory() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError, MemoryError) as error:
        if _ON_GPU.search(str(error)):
            raise SemshiftError(
                "the GPU is out of memory. Close other programs that use it, or pass -o device=cpu."
            ) from error
        if isinstance(error, MemoryError) or _ON_CPU.search(str(error)):
            raise SemshiftError(
                "out of memory. What was done is kept: close other programs, lower --jobs or choose a smaller model, "
                "and run it again."
            ) from error
        raise
