"""One module per use case. Each public function owns its transactions, and takes `now` and `rng`."""
