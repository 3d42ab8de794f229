# Switches on Cinder's NFS back end. CinderNfsShares lists the exports.
resource_registry:
  OS::TripleO::CinderNfs: ../all-nodes/cinder-nfs.yaml
