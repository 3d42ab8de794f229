import datetime
from pathlib import Path

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from overcloudctl.assembly import render_tree
from overcloudctl.model.bundle import Inputs


@pytest.fixture(scope="session")
def pem():
    """A self-signed certificate and its key, as the parameters that take them."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=cloud.example.com")
    start = datetime.datetime(2020, 1, 1)
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, start, start.replace(year=2120)
    ).sign(key, hashes.SHA256())
    return {
        "SSLCertificate": certificate.public_bytes(serialization.Encoding.PEM).decode(),
        "SSLKey": key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        ).decode(),
    }


@pytest.fixture(scope="session")
def templates():
    """Each template of the bundled set, rendered and parsed, by its path."""
    files = render_tree(Inputs())
    parsed = {Path(n): yaml.safe_load(text) for n, text in files.items() if n.suffix == ".yaml"}
    return {name: each for name, each in parsed.items() if "heat_template_version" in each}
