"""What mail, pages and exports show of a season."""
