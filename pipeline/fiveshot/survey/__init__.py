"""Field work: from a person's marks to a target, a search of their recordings, and its outputs.

Tables here are in real seconds and Hz. Only `results.as_written` turns to a slowed file's own.
"""
