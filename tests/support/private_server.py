"""A server on the loopback interface, whose files need a login or a token."""

import threading
from base64 import b64encode
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "qzS3cretT0ken"
LOGIN = f"qzlogin:{TOKEN}"


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        url, login = urlsplit(self.path), self.headers.get("Authorization")
        query = parse_qs(url.query)
        self.server.logins.append(login)
        if url.path == "/moved":
            self.send_response(302)
            self.send_header("Location", query["path"][0])
            self.end_headers()
        elif login != f"Basic {b64encode(LOGIN.encode()).decode()}" and query.get(
            "private_token"
        ) != [TOKEN]:
            self.send_response(401, f"No access to {self.path}")
            self.send_header("WWW-Authenticate", 'Basic realm="private"')
            self.end_headers()
        else:
            self.path = "/".join([*query.get("ref", ()), *query.get("size", ()), url.path])
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def private_server(folder):
    """`?ref=` and `?size=` choose a folder within `folder`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.logins, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
