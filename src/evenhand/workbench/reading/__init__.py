"""The pages for one text or table: editor, slant, reply and audit."""
