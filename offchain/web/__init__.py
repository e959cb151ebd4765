"""The HTTP API and the page. Handlers only read and queue work."""
