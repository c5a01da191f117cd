"""Body gestures in gear, smoke and darkness, on simulated people."""
