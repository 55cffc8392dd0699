"""`gate calibrate signal`: whether transcripts predict an outcome at all."""
