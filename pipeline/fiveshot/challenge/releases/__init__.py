"""The DCASE Task 5 data (CC BY 4.0): where it is published, and how it becomes three sets."""
