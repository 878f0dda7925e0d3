"""From a source to observations, and what screens, the disk and a misread report may keep of the frames."""
