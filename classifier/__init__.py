"""Turns chunks into failures, and failures into incidents. No database, network or clock.

The folders are the steps, in order: `lines`, `failures`, `starts`, `incidents`. `scan` takes whole logs through all.
"""
