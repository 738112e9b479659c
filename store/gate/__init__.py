"""What a deploy gate asks: which incidents are a release's own, and whether all its lines were read."""
