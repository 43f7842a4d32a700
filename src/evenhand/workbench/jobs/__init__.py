"""Work that outlasts a request, and a restart."""
