"""What people call the columns of a table of states."""

__all__ = ["ADOPTION", "NODE", "STATE", "TIME"]

TIME = ("time", "step", "t", "date", "timestamp", "week", "year", "day", "month", "period", "wave", "round")
NODE = ("node", "node id", "id", "vertex", "user", "user id", "agent", "actor", "person", "name", "label")
STATE = ("opinion", "state", "status", "value", "stance", "vote", "winner", "cases", "count")
ADOPTION = ("toa", "time of adoption", "adoption time", "adoption", "adopted", "adopted at", "adoption date")
