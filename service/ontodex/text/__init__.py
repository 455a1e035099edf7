"""Text to tokens and normal forms, and the phrase matcher."""
