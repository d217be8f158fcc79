"""Stores benchmark cells, and turns them into tables and charts."""
