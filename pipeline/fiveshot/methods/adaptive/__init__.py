"""The bundled detector: frames that follow the shots, and a head fitted to them."""
