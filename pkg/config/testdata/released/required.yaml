apiVersion: verify/v1
metadata: {name: base}
profiles:
  - {name: extra, verify: [{name: required, host: {command: ["true"]}}]}
