"""The third stage: fitted faces, rectified, described and compared."""
