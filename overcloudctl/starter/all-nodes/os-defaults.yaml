# Hiera data for every node's operating system. It is the lowest level: all else overrides it.
timezone: UTC
sysctl_settings:
  # Notice within half a minute that the peer of an idle connection has gone, as it does when a
  # virtual IP moves to another controller.
  net.ipv4.tcp_keepalive_time: {value: 10}
  net.ipv4.tcp_keepalive_intvl: {value: 3}
  net.ipv4.tcp_keepalive_probes: {value: 4}
