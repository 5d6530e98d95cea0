apiVersion: verify/v1
requires:
  - googleCloudStorage: {}
  - googleCloudBuildRepoV2: {}
