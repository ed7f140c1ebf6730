# Values for the chart temporal/temporal, as release "temporal" in the namespace "temporal".
# Add your database under server.config.persistence.datastores.
server:
  tls:
    internode:
      enabled: true
      secretName: temporal-server
      serverName: temporal-frontend.temporal.svc
    frontend:
      enabled: true
      secretName: temporal-server
      serverName: temporal-frontend.temporal.svc
      requireClientAuth: true
  config:
    namespaces:
      create: true
      namespace: [{name: default, retention: 30d}]
  dynamicConfig:
    # The check calls out.
    frontend.enableServerVersionCheck: [{value: false}]
# The web UI holds a client certificate and asks its visitors for nothing.
web: {enabled: false}
