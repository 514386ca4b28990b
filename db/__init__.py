"""SQL views, named queries and the demo sample."""
