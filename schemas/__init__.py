"""Tables, columns and notations, each defined once."""
