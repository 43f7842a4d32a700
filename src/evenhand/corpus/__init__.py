"""Checks more text than one process or one sitting can."""
