# A Skaffold config, as Skaffold itself takes it: a Job manifest and an override.
apiVersion: skaffold/v4beta13
kind: Config
verify:
  - name: fixtures
    container:
      name: check
      image: busybox:1.35
      env:
        - {name: EXPECTED, value: ready}
    executionMode:
      kubernetesCluster:
        jobManifestPath: job.yaml
        overrides: '{"spec": {"activeDeadlineSeconds": 120}}'
