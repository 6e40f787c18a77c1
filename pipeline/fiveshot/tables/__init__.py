"""Raven, Audacity, CSV and the other tables that people mark calls in, read and written."""
