{apiVersion: batch/v1, kind: Job, metadata: {name: base}, spec: {template: {spec: {restartPolicy: Never, containers: []}}}}
