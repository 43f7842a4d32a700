"""The pages of studies. Each view is behind `access.needs`, or says why it is not."""
