"""From whatever a person gives as shots to the examples of each sound."""
