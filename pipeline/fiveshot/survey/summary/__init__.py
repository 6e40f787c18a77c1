"""From detections to the numbers in a paper: calls by site, night and hour, for known effort."""
