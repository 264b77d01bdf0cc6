"""Receipts, reports and notices, and the views that mail, pages and exports share."""
