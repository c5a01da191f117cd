"""Gets requests to the app: the HTTP server, TLS, and reverse proxies."""
