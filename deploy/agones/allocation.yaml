# Finds a place for a match of up to 64 players: on a server in use if it has space, or a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: homing
      counters:
        players:
          minAvailable: 64
        rooms:
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: homing
