"""The four metric methods of Wang et al. 2020."""
