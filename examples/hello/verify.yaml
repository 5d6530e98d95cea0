# Two tests that run side by side, each as a Job.
apiVersion: verify/v1
defaults:
  executionMode: {kubernetesCluster: {}}
  timeout: 2m
  container: {image: "busybox:1.35"}
verify:
  - name: greeting
    container:
      command: [sh, -c, 'echo "hello from $(hostname)"']
  - name: dns
    container:
      command: [nslookup, -type=a, kubernetes.default.svc.cluster.local]
