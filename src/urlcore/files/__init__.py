"""File handling that the `urlcore` and `crawler` commands share.

Unlike the rest of the package it is not in the manual, and it may change with any release.
"""
