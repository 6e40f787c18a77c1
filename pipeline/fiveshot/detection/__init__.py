"""From shots and audio to events: features, then scores, then decoding."""
