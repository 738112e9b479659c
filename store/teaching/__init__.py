"""What operators teach whydown: their own causes, and their corrections."""
