"""How much the site accepts. docs/limits.md states the same numbers."""

from evenhand.formats.limits import FILE_BYTES

# Of a request with files, and of any other.
UPLOAD_BYTES = FILE_BYTES
BODY_BYTES = 10_000_000
UPLOAD_FILES = 1_000
# Of a text that is checked while its request waits. Longer ones belong in a collection.
TEXT_CHARACTERS = 200_000
DESCRIPTORS = 50
APPROVED_REPLIES = 1_000
# For each account, or each address that has not logged in.
REQUESTS_A_MINUTE = 1_200
# Wrong passwords before a wait: for a name from one address, a name, and an address.
LOGIN_TRIES = (5, 50, 50)
LOGIN_WINDOW_SECONDS = 15 * 60
# Of a collection's name, a span's label and a comment.
NAME_CHARACTERS = 200
LABEL_CHARACTERS = 100
COMMENT_CHARACTERS = 10_000
