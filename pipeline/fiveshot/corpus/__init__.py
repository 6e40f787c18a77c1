"""Events, shots, annotation tables and the folders that hold them."""
