"""The first format: episodes and the leaderboard. Nothing leads to it, since a new store starts at the newest."""

revision = "0001"
down_revision = None
