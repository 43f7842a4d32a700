"""Many documents, checked in the background, then read and annotated."""
