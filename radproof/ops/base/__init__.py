"""What a family of operations is written with: the term, the entries, and the questions that they answer."""
