# The bundled set, with a sixth role that runs a new service:
#   overcloudctl deploy --answers-file etc/custom-role/answers.yaml
roles: roles-with-monitor.yaml
environments:
  - monitoring.yaml
