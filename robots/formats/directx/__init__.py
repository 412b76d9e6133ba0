"""DirectX .x files."""
