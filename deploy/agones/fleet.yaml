# Needs the Secret homing-auth, and the image in a registry that the cluster can reach.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: homing
spec:
  # The autoscaler sets the number of servers. One given here would undo that at each apply.
  # An update marks the old servers that are still in use, so that they get no more matches.
  allocationOverflow:
    labels:
      homing/retiring: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: TCPUDP
          containerPort: 7777
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # Keep each capacity equal to its limit below.
      counters:
        players:
          count: 0
          capacity: 256
        rooms:
          count: 0
          capacity: 16
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7778"
        spec:
          terminationGracePeriodSeconds: 30
          # On the pod, so that it covers Agones's sidecar too.
          securityContext:
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: homing
              image: homing:1.1.0
              env:
                - {name: HOMING_LIMITS__CLIENTS, value: "256"}
                - {name: HOMING_LIMITS__ROOMS, value: "16"}
                - {name: HOMING_LOG__FORMAT, value: json}
                - {name: HOMING_AUTH__SECRET_FILE, value: /etc/homing/auth/secret}
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {cpu: "1", memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - {name: auth, mountPath: /etc/homing/auth, readOnly: true}
                - {name: state, mountPath: /var/lib/homing}
          volumes:
            - name: auth
              secret:
                secretName: homing-auth
            - name: state
              emptyDir: {}
