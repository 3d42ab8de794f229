resource_registry:
  OS::Tiny::Node: node.yaml
  OS::Tiny::Prelude: OS::Heat::None
