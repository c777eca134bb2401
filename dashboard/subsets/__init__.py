"""The subsets page: its data, and its three linked views."""
