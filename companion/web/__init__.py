"""The dashboard: server-rendered pages over one `Service`, and the server that lets phones reach them."""
