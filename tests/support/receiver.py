"""A webhook's receiver on loopback, with a certificate of its own."""

import ipaddress
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.vendors.server import Received

PRIVATE_PATH = "/services/T000/kept-private"


class MockReceiver:
    """Answers each of `answers` in turn, and then 204. An answer is a status, or a function of the stream.

    A sender trusts it once it has `environ`. Without a `folder` for its certificate, it speaks plain HTTP.
    """

    def __init__(self, folder=None):
        self.requests = []
        self.answers = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        scheme = "http"
        if folder:
            scheme = "https"
            file = _certificate_in(folder)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(file)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
            self.environ = {"SSL_CERT_FILE": str(file)}
        self.url = f"{scheme}://127.0.0.1:{self._server.server_port}{PRIVATE_PATH}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def types(self):
        return [request.body["type"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        content = self.rfile.read(int(self.headers["content-length"]))
        receiver.requests.append(Received(self.path, dict(self.headers), content))
        answer = receiver.answers.pop(0) if receiver.answers else 204
        if callable(answer):
            with suppress(OSError):  # the sender has hung up
                answer(self.wfile)
            return
        self.send_response(answer)
        self.send_header("location", receiver.url)
        self.end_headers()

    def log_message(self, *_):
        pass


def _certificate_in(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=receiver")
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=1,
        not_valid_before=datetime(2020, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(2120, 1, 1, tzinfo=UTC),
    )
    signed = certificate.add_extension(hosts, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file = folder / "receiver.pem"
    file.write_bytes(private + signed.public_bytes(pem))
    return file
