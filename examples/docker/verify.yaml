# Without an executionMode, a container runs in the local Docker engine.
apiVersion: verify/v1
verify:
  - name: mounted
    container: {image: "busybox:1.35", command: [grep, -c, mounted, /project/verify.yaml]}
    executionMode:
      local:
        mounts: [".:/project:ro"]
customActions:
  - name: greet
    containers:
      - {name: english, image: "busybox:1.35", command: [echo, hello]}
      - {name: french, image: "busybox:1.35", command: [echo, bonjour]}
