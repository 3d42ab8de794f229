resource_registry:
  OS::TripleO::Services::Prometheus: prometheus.yaml

parameter_defaults:
  ServiceNetMap:
    PrometheusNetwork: internal_api
  PrometheusRetentionDays: 30
