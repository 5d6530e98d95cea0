# Run it with `verify --report-dir reports`, and open reports/report.html.
apiVersion: verify/v1
defaults:
  executionMode: {kubernetesCluster: {}}
  container: {image: "busybox:1.35"}
  timeout: 2m
verify:
  - name: smoke
    tags: [fast]
    container: {command: [echo, up]}
  - name: arithmetic
    needs: [smoke]
    shards: 2
    retries: 1
    files: {/checks: checks}
    outputs: [/out]
    container: {command: [sh, /checks/run.sh]}
