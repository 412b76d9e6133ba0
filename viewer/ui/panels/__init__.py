"""The ImGui panels, one a file. They change the crowd only through its public methods."""
