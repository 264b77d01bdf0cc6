"""From results to words: text and HTML from one set of templates."""
