# Host tests need no cluster and no Docker.
apiVersion: verify/v1
verify:
  - name: greeting
    host: {command: [echo, hello]}
  - name: config-exists
    needs: [greeting]
    host: {command: [test, -f, verify.yaml]}
