"""The dashboard: server-rendered pages over one `Host`, and the server that lets phones reach them."""
