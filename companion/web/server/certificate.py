"""The self-signed certificate without which a phone's browser will not open its camera."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.web.server.private_files import write_private

LIFETIME = timedelta(days=390)  # iOS refuses certificates that last much longer
RENEW_BEFORE = timedelta(days=2)


def certificate_for(host: str, path: Path) -> Path:
    """A file with a key and its certificate. It is kept while it fits, so that a phone accepts the warning once."""
    name = _alternative_name(host)
    if not _fits(path, name):
        write_private(path, _create(name))
    return path


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _fits(path: Path, name: x509.GeneralName) -> bool:
    try:
        pem = path.read_bytes()
        serialization.load_pem_private_key(pem, None)
        certificate = x509.load_pem_x509_certificate(pem)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    return name in names and certificate.not_valid_after_utc > datetime.now(UTC) + RENEW_BEFORE


def _create(name: x509.GeneralName) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Companion")])
    start = datetime.now(UTC) - timedelta(days=1)  # the phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(serialization.Encoding.PEM)
