"""Queues and sends our mail, with its quotas and retries."""
