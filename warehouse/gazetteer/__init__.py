"""What people have decided about names, and the candidates that still wait for a decision."""
