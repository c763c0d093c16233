"""Internal. The two papers: each claim as data, beside its derivation or proof."""
