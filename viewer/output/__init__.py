"""Writing pictures, videos and reports."""
