"""The core's calls for whole pages, under the types that `calls.pyi` gives them."""

from urlcore._backend import core

decode_text = core.decode_text
extract_links = core.extract_links
extract_text = core.extract_text
page_parts = core.page_parts
