"""What the user chooses and keeps: settings, catalog files and the home folder."""
