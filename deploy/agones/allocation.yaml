# Finds a place for a match of up to 64 players: on a server in use if it has space, or a fresh one.
# It passes over a server that is about to stop, and one that a fleet update is retiring.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: homing
      matchExpressions:
        - {key: agones.dev/sdk-available, operator: NotIn, values: ["false"]}
        - {key: homing/retiring, operator: DoesNotExist}
      counters:
        players:
          minAvailable: 64
        rooms:
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: homing
      matchExpressions:
        - {key: agones.dev/sdk-available, operator: NotIn, values: ["false"]}
