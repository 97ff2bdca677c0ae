"""Showing an exported site to this computer's own browser."""

import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import MimeTypes
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    # Python's own table. The system's may call .js plain text, which no browser will run.
    extensions_map = MimeTypes().types_map[True]

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # A browser asks for many files at once.


def open_preview(site: Path) -> None:
    # A new port is a new site to the browser, so no notebook saved earlier hides an edit.
    with Server(("127.0.0.1", 0), partial(Handler, directory=str(site))) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Done. {site} is at {address} until you press Ctrl+C.", flush=True)
        webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
