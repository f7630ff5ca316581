"""Recordings as one page of plots and comparisons, and two tidy tables."""

PAGE, EVENTS, SESSIONS = FILES = ("report.html", "events.csv", "sessions.csv")
PARTICIPANTS = "participants.csv"  # only a study's report has it
