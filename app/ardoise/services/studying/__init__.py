"""Daily review: the queue, answers, and plans."""
