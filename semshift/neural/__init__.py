"""Running and training networks. `hardware`, `hub` and `transformer` import PyTorch only when it is needed."""
