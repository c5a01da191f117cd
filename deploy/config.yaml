# The container's settings. Add cameras on the dashboard, or mount a file of your own over this.
server:
  # Every interface of the container. compose.yaml decides who can reach it.
  host: 0.0.0.0
