"""The explorer's browser code, which the service serves and reports embed."""
