"""The claims of the sample-wise paper."""
