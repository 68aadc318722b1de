"""Writing a bundle, and putting it in place."""
