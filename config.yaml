# Sentinel's settings. Everything is optional, and the values shown are the defaults.
# Any value can come from the environment as ${NAME}, which keeps secrets out of this file.
# Relative paths start from this file's folder. The reference is docs/configuration.md.

# Cameras can also be added on the dashboard, and are then edited there: docs/cameras.md.
cameras:
  # - id: lobby                      # Stored with alerts and sent to subscribers: never change it.
  #   name: Lobby
  #   location: Ground floor, by the main entrance
  #   instructions: Radio the patrol.   # Shown with each alert.
  #   url: rtsp://192.0.2.10:554/stream1   # The main stream: docs/placing-cameras.md.
  #   username: viewer
  #   password: ${LOBBY_PASSWORD}
  #   sensor: rgb                    # Or thermal, thermal-black-hot or depth: docs/sensors.md.
  #
  # - id: desk
  #   url: 0                         # A webcam by its number. A video file plays in a loop.
  #   test: true                     # Marks its alerts as tests.
  #   rules:                         # Replaces the rules below, for this camera.
  #     - count: 2

# An alert is raised when one person makes the gesture `count` times within `window` seconds.
rules:
  - gesture: signal_for_help
    count: 3                         # Lowering it brings more false alerts.
    window: 10
    priority: high                   # high, medium or low
  - gesture: two_arm_wave            # Seen from much further away: docs/body-gestures.md.
    count: 3
    window: 10
    priority: medium

# Each subscriber is told when an alert is raised and handled: docs/webhooks.md.
webhooks:
  # - id: dispatch
  #   url: https://dispatch.example.org/hooks/sentinel
  #   secret: ${DISPATCH_SECRET}     # Make one with: echo whsec_$(openssl rand -base64 32)

# Brokers, with Home Assistant discovery, and phones, chats and e-mail: docs/notifications.md.
mqtt:
  # - id: home
  #   host: 192.0.2.20
notifications:
  # - id: guards
  #   url: ntfys://ntfy.example.org/guards

recognition:
  detector: auto                     # auto, yolo, mediapipe, or an Ultralytics model's name or path
  device: auto                       # auto, cpu, cuda, gpu or npu: docs/hardware.md.
  precision: auto                    # full turns off the faster 8-bit and 16-bit detectors.
  decoder: software                  # Or hardware, such as cuda or vaapi.

alarms:
  escalate_after: 60                 # Seconds that an alert may go unacknowledged.

evidence:
  before: 3                          # Seconds of clip before the first fold,
  after: 5                           # and after the alert.
  # store: {folder: /mnt/nas/sentinel}   # Or S3: docs/evidence-store.md.

footage:
  # folders: [/srv/recordings]       # Where operators may pick recordings to search.
  max_upload_gb: 20
  # jobs: 2                          # The most cores for recordings. Without it, all of them.

# Open and pinned alerts are always kept, and 0 sets no limit. More keys: docs/retention.md.
retention:
  alerts_days: 365
  clips_days: 90
  clips_gb: 20

server:
  host: 127.0.0.1                    # Only this machine can open the dashboard.
  port: 8470
  https: false                       # docs/access.md has three ways to encrypt it.
  # public_url: https://sentinel.example.org   # Needed to reach it by name or through a proxy.

database:
  # Without a url, a SQLite file in the data folder (SENTINEL_DATA).
  # url: ${DATABASE_URL}             # postgresql://USER:PASSWORD@HOST/DATABASE

workers:
  cameras_per_process: 8             # Cameras in one process share one copy of the models.

cluster:
  # address: 10.0.0.1:6379           # Runs cameras and footage on several machines: docs/cluster.md.
