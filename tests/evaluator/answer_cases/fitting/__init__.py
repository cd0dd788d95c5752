"""Makes the two data files of the answer check. CONTRIBUTING.md says when and how."""
