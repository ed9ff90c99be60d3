"""Links, text and metadata from HTML: the Python side of the kernels named `html_*`."""
