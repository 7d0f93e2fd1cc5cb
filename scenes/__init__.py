"""The bundled scene files, and the code that reads any scene file."""
