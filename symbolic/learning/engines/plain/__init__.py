"""Engines that compute with rationals and balls."""

from symbolic.learning.engines.plain.general import Plain
from symbolic.learning.engines.plain.memoriser import MemoriserForms
from symbolic.learning.engines.plain.partition import PartitionForms
from symbolic.learning.engines.plain.partition_risks import partition_law, partition_law_given_sample

__all__ = ["MemoriserForms", "PartitionForms", "Plain", "partition_law", "partition_law_given_sample"]
