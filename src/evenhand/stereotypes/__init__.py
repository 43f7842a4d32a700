"""The stereotypes that a sentence may call on, and the injustices that its wording does."""
