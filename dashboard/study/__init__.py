"""The study mode's components and routes."""
