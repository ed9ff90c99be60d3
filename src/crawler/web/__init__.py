"""`crawler serve`: a local web page over `crawl`, `check` and `Index`."""
