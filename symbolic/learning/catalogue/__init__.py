"""The named quantities and bounds."""
