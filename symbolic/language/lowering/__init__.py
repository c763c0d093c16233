"""From what a text says to kernel terms: the kinds of its names, their types, and what each word stands for.

`claims` goes over a text twice with the builders of `table`. The first pass only learns about the names. The second
builds the terms.
"""
