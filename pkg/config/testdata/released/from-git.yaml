apiVersion: verify/v1
requires:
  - git: {repo: REPOSITORY, ref: main, path: required.yaml, sync: false}
