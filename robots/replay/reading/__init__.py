"""Reading track files: a reader for each format in `formats/track_files.py`."""
