"""DCASE Task 5, from the download to the submission zip."""
