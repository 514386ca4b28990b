"""The bundled scorers. Like anyone's, they are found by entry point, and import only `semshift` and `semshift.kit`."""
