"""The bundled scorers. They are found by entry point and use only the public API."""
