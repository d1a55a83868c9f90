"""What a lesson has earned: the evidence that counts, and each wording's record."""
