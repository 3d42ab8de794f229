heat_template_version: wallaby

description: Refuses half a TLS setup. It creates nothing.

parameters:
  TLSEnabled:
    type: boolean
    description: The root's `EnableTLS`.
    constraints:
      - allowed_values: [true]
        description: SSLCertificate and SSLKey go together, and need -e environments/tls.yaml.
  Certificate:
    type: string
    description: The root's `SSLCertificate`.
    constraints:
      - allowed_pattern: '(?s).*-----BEGIN CERTIFICATE-----.*'
        description: TLS needs SSLCertificate, a certificate in PEM form.
  PrivateKey:
    type: string
    hidden: true
    description: The root's `SSLKey`.
    constraints:
      - allowed_pattern: '(?s).*-----BEGIN [A-Z ]*PRIVATE KEY-----.*'
        description: TLS needs SSLKey, the certificate's private key in PEM form.
