"""An authority that no system trusts, and the certificate that it signs for every API."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.cloud.settings import HOST


def write_certificates(directory):
    authority, server = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))

    def certificate(name, key, *extensions):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=authority"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(hours=1),
            not_valid_after=now + timedelta(days=1),
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=True)
        return builder.sign(authority, SHA256()).public_bytes(Encoding.PEM)

    (directory / "ca.pem").write_bytes(
        certificate("authority", authority, x509.BasicConstraints(ca=True, path_length=0))
    )
    (directory / "server.pem").write_bytes(
        certificate(HOST, server, x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]))
        + server.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
