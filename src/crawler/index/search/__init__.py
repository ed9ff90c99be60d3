"""Answers a query: `query` parses it, `matches` finds its terms and `ranking` orders the pages."""
