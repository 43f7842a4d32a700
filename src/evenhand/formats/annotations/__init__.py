"""Other annotation tools' files, one module a format, read into and written from one `Dataset`."""
