"""Where frames come from: webcams, streams, video files, pushed frames and pictures, behind one interface."""
