"""Yes/no and choice fields: the phrases, questions and tick boxes that decide an answer."""
