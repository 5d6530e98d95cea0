# The tag does not exist. The run ends at once, with the cause and the fix.
apiVersion: verify/v1
verify:
  - name: smoke
    executionMode: {kubernetesCluster: {}}
    container: {image: "busybox:no-such-tag"}
