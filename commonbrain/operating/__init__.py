"""What the operator sees and keeps: health, figures and backups. No report holds a fact's text."""
