"""User studies: definitions, assignment, storage, scoring and reports."""
