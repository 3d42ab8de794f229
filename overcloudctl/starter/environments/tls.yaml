# Makes the public endpoints https. Give SSLCertificate and SSLKey in a file of your own.
resource_registry:
  OS::TripleO::TLS: ../tls/stunnel.yaml

parameter_defaults:
  EnableTLS: true
