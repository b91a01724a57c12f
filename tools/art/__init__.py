"""Karst's pixel art. Light falls from the top left, and every tile repeats without a seam."""
