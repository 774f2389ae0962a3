"""What `granited doctor` checks, and how its report is made safe to share."""
