"""The keyword experiment of Wang et al. 2020: speech corpora, its protocol and its figures."""
