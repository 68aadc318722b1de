"""From unlabelled footage to a checked bundle: the teacher labels it, and a student learns it."""
