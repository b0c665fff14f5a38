"""What two or more commands share: formats, folding, records, models and conventions."""
