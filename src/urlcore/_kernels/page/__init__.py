"""The page layer: from what the tokenizer kept to links, text and metadata."""
