"""Mail on its way out: the queue, quotas, sending and retries."""
