"""What people bring: a PDF, a photo, a page with several puzzles. Start at `finding.find_puzzles`."""
