"""Which cameras' certificates are trusted, and telling when one is the cause of a failure."""

import os
import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.frames import SourceLost

_PORTS = {"https": 443, "rtmps": 443, "rtsps": 322}
_OWN, _VERIFY = "EDGECOUNT_CAMERA_CA", "EDGECOUNT_CAMERA_VERIFY"
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_DEFAULT_OPTIONS = {"rtsp_flags": "prefer_tcp"}  # OpenCV drops its own when it is given others


class Trust:
    """Gives FFmpeg the authorities to trust: the system's, or those that the user names."""

    def __init__(self, url: str, is_playlist: bool) -> None:
        self._url, self._is_playlist = url, is_playlist
        own, verify = os.environ.get(_OWN), os.environ.get(_VERIFY) != "0"
        system = ssl.get_default_verify_paths().cafile
        # FFmpeg passes none of its options on to a playlist's segments.
        self._authorities = system if is_playlist else own or system
        self._verify = verify or is_playlist
        # The OpenSSL inside OpenCV looks for authorities only on the machine where it was built.
        if system:
            os.environ.setdefault("SSL_CERT_FILE", system)
        if not url.startswith(tuple(_PORTS)):
            return
        try:
            _context(own)
        except OSError as error:
            raise EdgecountError(f"{_OWN}: {own} holds no certificate; name a PEM file") from error
        if file := own or system:
            _set_options(ca_file=Path(file).as_posix())
        _set_options(tls_verify=str(int(verify)))

    def check(self, timeout: float) -> None:
        """Before each connection, if this OpenCV would not check the certificate itself."""
        if cv2.__version__.startswith("4.11.") and os.environ.get(_VERIFY) != "0":
            try:
                self._shake_hands(timeout)
            except (OSError, ValueError) as error:
                raise SourceLost(
                    self._describe(error) or "cannot connect; check the address and the network"
                ) from None

    def fault(self, timeout: float) -> str | None:
        """What is wrong with the camera's certificate, if anything. OpenCV never says."""
        try:
            self._shake_hands(timeout)
        except (OSError, ValueError) as error:
            return self._describe(error)
        return None

    def _shake_hands(self, timeout: float) -> None:
        if not (self._verify and self._url.startswith(tuple(_PORTS))):
            return
        url = urlsplit(self._url)
        place = url.hostname or "", url.port or _PORTS[url.scheme]
        with socket.create_connection(place, timeout) as plain:
            _context(self._authorities).wrap_socket(plain, server_hostname=place[0]).close()

    def _describe(self, error: Exception) -> str | None:
        if not isinstance(error, ssl.SSLCertVerificationError):
            return None
        remedy = "SSL_CERT_FILE" if self._is_playlist else f"{_OWN}, or set {_VERIFY}=0"
        return (
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}); "
            f"name one that was made for this host in {remedy}"
        )


def _set_options(**options: str) -> None:
    """OpenCV takes FFmpeg's options only from the environment. Its 4.11 ignores them all."""
    before = os.environ.get(_OPTIONS, "")
    given = dict(option.partition(";")[::2] for option in before.split("|") if option)
    after = "|".join(map(";".join, (_DEFAULT_OPTIONS | given | options).items()))
    if after != before:
        os.environ[_OPTIONS] = after


def _context(authorities: str | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # no stricter than FFmpeg, in any Python
    if authorities:
        context.load_verify_locations(authorities)
    return context
