"""Label Studio: the managed server, and the queue and decisions that pass through any server."""
