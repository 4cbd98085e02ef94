"""Problems, dominance, indicators, variation and the network: plain functions on arrays."""
