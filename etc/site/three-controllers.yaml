# A control plane that survives the loss of one controller.
parameter_defaults:
  ControllerCount: 3
  ComputeCount: 2

  # The controllers' clusters need clocks that agree.
  NtpServer: [ntp1.example.com, ntp2.example.com]

  CloudDomain: cloud.example.com

  # Settle these before the first deploy. A change later replaces, rebuilds or resizes nodes.
  KeyName: default
  ControllerImage: overcloud-full
  ComputeImage: overcloud-full
  OvercloudControllerFlavor: baremetal
  OvercloudComputeFlavor: baremetal
