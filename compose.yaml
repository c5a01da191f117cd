# Untested: see docs/deployment.md.
services:
  sentinel:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 45s
    ports:
      # This machine only. Set server.https before opening it to the network.
      - "127.0.0.1:8470:8470"
    volumes:
      - data:/data
      - cache:/cache
      # - ./site.yaml:/etc/sentinel/config.yaml:ro
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
  cache:
