# The public endpoints' name and certificate. Use it after environments/tls.yaml.
# It holds a private key, so keep it at mode 0600 and out of version control.
parameter_defaults:
  # A name in the certificate. Your DNS must resolve it to the public virtual IP.
  CloudName: cloud.example.com

  # Replace each PASTE line with the whole PEM text, indented alike. Until then, it is refused.
  SSLCertificate: |
    PASTE THE CERTIFICATE
  SSLKey: |
    PASTE THE KEY

  # For a private authority:
  # SSLCACertificate: |
  #   PASTE THE AUTHORITY'S CERTIFICATE
