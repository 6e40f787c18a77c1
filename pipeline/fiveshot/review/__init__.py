"""Learning from verdicts, and the page that asks for them."""
