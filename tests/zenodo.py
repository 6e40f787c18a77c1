"""A local stand-in for Zenodo that can be busy, and can drop a connection."""

import io
import re
import threading
import zipfile
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


class Zenodo(ThreadingHTTPServer):
    """`files` is by "<record>/<name>". `faults` lists, for a name, what befalls each download."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.downloads, self.agents = {}, defaultdict(list), [], set()
        self.can_resume = True
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)

    def handle_error(self, request, client_address):
        """A client that only wanted the size hangs up early."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.agents.add(self.headers["User-Agent"])
        record, name = re.fullmatch(r"/record/(\d+)/files/(.+)\?download=1", self.path).groups()
        if (content := site.files.get(f"{record}/{name}")) is None:
            return self.answer(404, {})
        first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"]).groups()
        fault = None
        if not last:
            site.downloads.append((name, int(first)))
            fault = site.faults[name].pop(0) if site.faults[name] else None
        if isinstance(fault, tuple):
            return self.answer(*fault)
        if int(first) >= len(content):
            return self.answer(416, {"Content-Range": f"bytes */{len(content)}"})
        status, headers, body = 200, {}, content
        if site.can_resume:
            stop = int(last or len(content) - 1)
            status, body = 206, content[int(first) : stop + 1]
            headers = {"Content-Range": f"bytes {first}-{stop}/{len(content)}"}
        self.answer(status, headers | {"Content-Length": len(body)})
        self.wfile.write(body[: len(body) // 2] if fault == "drop" else body)

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
