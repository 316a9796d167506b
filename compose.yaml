# docker compose up                   serves a game on port 7777, over TCP and UDP, and its page by https://
# docker compose --profile bots up    adds bots
name: homing

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *locked-down
    build: .
    ports:
      - "${HOMING_HOST_PORT:-7777}:7777/tcp"
      - "${HOMING_HOST_PORT:-7777}:7777/udp"
      - "127.0.0.1:${HOMING_HOST_ADMIN_PORT:-7778}:7778/tcp"
    volumes:
      - state:/var/lib/homing
    restart: unless-stopped

  bots:
    <<: *locked-down
    build: .
    profiles: [bots]
    depends_on:
      server:
        condition: service_healthy
    # Another user than the server's, so that it can read the fingerprint but not the key.
    user: "10002:10002"
    volumes:
      - state:/var/lib/homing:ro
    entrypoint:
      - sh
      - -c
      - exec homing-bots --server server:7777 --fingerprint "$$(cat /var/lib/homing/fingerprint)" "$$@"
      - homing-bots
    command: [--bots, "8", --duration, "3600"]
    healthcheck:
      disable: true

volumes:
  state:
