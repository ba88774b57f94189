"""What accounts and the memory both stand on: refusals, the gate for users' text, and the design system."""
