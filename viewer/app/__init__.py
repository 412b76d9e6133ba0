"""What the window shows and does. Nothing here needs OpenGL or ImGui."""
