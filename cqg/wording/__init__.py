"""The English side: templates, the words that say each constraint, the check, and the literal wording."""
