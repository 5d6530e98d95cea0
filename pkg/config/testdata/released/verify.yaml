# Every key of verify/v1 as it was first released, apart from those of Kubernetes' own types. Do not edit it.
apiVersion: verify/v1
kind: Config
metadata: {name: shop, labels: {team: shop}, annotations: {note: sample}}
requires:
  - {path: required.yaml, configs: [base], activeProfiles: [{name: extra, activatedBy: [ci]}]}
build:
  insecureRegistries: [localhost:5000]
  platforms: [linux/amd64]
  local: {push: true, useBuildkit: true, concurrency: 2, useDockerCLI: true, tryImportMissing: true}
  hooks:
    before: [{command: [echo, before], dir: ., os: [linux]}]
    after: [{command: [echo, after]}]
  tagPolicy:
    customTemplate:
      template: "{{.A}}-{{.B}}-{{.C}}-{{.D}}-{{.E}}-{{.F}}"
      components:
        - {name: A, gitCommit: {variant: CommitSha, prefix: c-, ignoreChanges: true}}
        - {name: B, dateTime: {format: "2006", timezone: UTC}}
        - {name: C, envTemplate: {template: env}}
        - {name: D, inputDigest: {}}
        - {name: E, sha256: {}}
        - {name: F, customTemplate: {template: "{{.G}}", components: [{name: G, sha256: {}}]}}
  artifacts:
    - image: web
      context: .
      platforms: [linux/arm64]
      requires: [{image: api, alias: API}]
      hooks: {before: [{command: [echo, before]}], after: [{command: [echo, after]}]}
      runtimeType: go
      sync: {infer: ["*.html"]}
      docker:
        dockerfile: Dockerfile
        target: final
        buildArgs: {WORD: one, FROM_ENV: null}
        secrets: [{id: file, src: token}, {id: variable, env: TOKEN}]
        ssh: default
        cacheFrom: [web]
        network: host
        addHost: ["db:127.0.0.1"]
        cliFlags: [--quiet]
        pullParent: true
        noCache: true
        squash: true
    - image: api
      ko:
        fromImage: scratch
        dir: .
        main: ./cmd/api
        env: [GOFLAGS=-mod=mod]
        flags: [-v]
        ldflags: [-s]
        labels: {team: shop}
        dependencies: {paths: ["**/*.go"]}
    - {image: by-paths, custom: {buildCommand: ./build.sh, dependencies: {paths: [src], ignore: [src/notes]}}}
    - {image: by-command, custom: {buildCommand: ./build.sh, dependencies: {command: ./list.sh}}}
    - {image: by-file, custom: {buildCommand: ./build.sh, dependencies: {dockerfile: {path: Dockerfile, buildArgs: {A: b}}}}}
test:
  - image: web
    context: .
    structureTests: [structure.yaml]
    structureTestsArgs: [--quiet]
    custom: [{command: "true", timeoutSeconds: 10, dependencies: {paths: [src], ignore: [src/notes], command: ./list.sh}}]
manifests:
  rawYaml: [app.yaml]
  kustomize: {paths: [overlay], buildArgs: [--enable-helm]}
  output: rendered.yaml
  hooks: {before: [{host: {command: [echo, before]}}], after: [{host: {command: [echo, after]}}]}
  helm:
    releases: [{name: rendered, chartPath: chart}]
deploy:
  kubeContext: staging
  statusCheck: true
  statusCheckDeadlineSeconds: 90
  tolerateFailuresUntilDeadline: true
  logs: {prefix: auto}
  kubectl:
    defaultNamespace: shop
    flags: {disableValidation: true}
    hooks: {before: [{host: {command: [echo, before]}}]}
  helm:
    concurrency: 1
    flags: {global: [--debug], install: [--atomic], upgrade: [--force], template: [--no-hooks], depBuild: [--skip-refresh]}
    hooks: {after: [{host: {command: [echo, after]}}]}
    releases:
      - {name: db, remoteChart: postgres, repo: "https://charts.example.com", version: 1.2.3, upgradeOnChange: true}
      - name: shop
        chartPath: chart
        namespace: shop
        createNamespace: true
        dependsOn: [db]
        valuesFiles: [values.yaml]
        setValues: {replicas: 2}
        setValueTemplates: {image: "{{.IMAGE_TAG_web}}"}
        setFiles: {motd: motd.txt}
        overrides: {debug: true}
        recreatePods: true
        skipBuildDependencies: true
        skipTests: true
        wait: true
resourceSelector: {allow: [{groupKind: Widget.example.com}]}
portForward:
  - {resourceType: service, resourceName: web, namespace: shop, port: 80, localPort: 8080, address: 127.0.0.1}
setup:
  - {create: app.yaml, timeout: 1m}
  - create: {file: app.yaml, namespace: shop, literal: true, wait: true}
  - apply: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: inline}}}
  - get: {resource: service/web, namespace: shop, jsonPath: "{.spec.clusterIP}", as: WEB_IP}
  - get: {resource: pods, selector: app=web, jsonPath: "{.metadata.name}", as: WEB_POD}
  - run:
      name: cache
      image: redis
      kind: Deployment
      namespace: shop
      command: [redis-server]
      args: [--save, ""]
      env: {MODE: test}
      labels: {app: cache}
      port: 6379
      expose: true
      replicas: 2
      resources: {limits: {memory: 64Mi}}
      serviceAccount: default
      podSecurity: baseline
  - run: {name: sweep, image: busybox, kind: CronJob, schedule: "* * * * *"}
  - expose: {resource: deployment/web, name: public, namespace: shop, port: 80, targetPort: http, protocol: TCP, type: ClusterIP}
  - forward: {resource: service/web, namespace: shop, port: 80, localPort: 8081, address: 127.0.0.1, as: WEB}
  - forward: {resource: pods, selector: app=web, port: 80, as: POD}
  - wait: {resource: deployment/web, namespace: shop, condition: Available}
  - wait: {resource: pods, selector: app=web, jsonPath: "{.status.phase}", value: Running}
  - wait: {resource: job/old, deleted: true}
  - wait: {istio: injector}
  - event: {resource: deployment/web, namespace: shop, reason: Testing, message: begins, type: Normal}
  - event: {resource: pods, selector: app=web, reason: Testing, message: begins}
  - event: {node: first, reason: Testing, message: begins}
  - event: {nodes: role=worker, reason: Testing, message: begins}
  - action: seed
teardown:
  - delete: {resource: pods, selector: app=web, namespace: shop}
  - delete: {file: app.yaml, literal: true}
  - delete: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: inline}}}
defaults: {timeout: 2m}
verify:
  - name: in-cluster
    container: {image: web, command: ["true"]}
    pod: {containers: [{name: proxy, image: busybox}]}
    sidecars: [proxy]
    executionMode:
      kubernetesCluster: {jobManifestPath: job.yaml, overrideType: strategic, overrides: {spec: {activeDeadlineSeconds: 60}}}
    files: {/etc/app.yaml: app.yaml}
    mesh: "off"
    outputs: [/out]
    podSecurity: restricted
    retries: 1
    secretEnv: [TOKEN]
    shards: 2
    tags: [slow]
    timeout: 5m
    watch: [app.yaml]
  - name: in-docker
    container: {image: busybox}
    executionMode: {local: {useLocalImages: true, mounts: [".:/project", {source: ., target: /source, readOnly: true}]}}
  - name: on-host
    needs: [in-docker]
    host: {command: ["true"], dir: ., env: [{name: MODE, value: test}]}
customActions:
  - name: seed
    containers: [{name: seed, image: busybox}]
    pod: {containers: [{name: proxy, image: busybox}]}
    sidecars: [proxy]
    executionMode: {kubernetesCluster: {}}
    failFast: true
    mesh: auto
    podSecurity: privileged
    timeout: 1m
profiles:
  - name: ci
    activation: [{env: RELEASED_SAMPLE=ci, command: run, kubeContext: staging}]
    requiresAllActivations: true
    patches:
      - {op: replace, path: /verify/0/retries, value: 3}
      - {op: copy, from: /verify/0/tags, path: /verify/1/tags}
  - name: other
    build: {tagPolicy: {gitCommit: {}}}
    test: [{image: api, custom: [{command: "true"}]}]
    manifests: {rawYaml: [job.yaml]}
    deploy: {statusCheck: false}
    resourceSelector: {}
    portForward: [{resourceType: service, resourceName: api, port: 81}]
    setup: [{create: app.yaml}]
    teardown: [{delete: {file: app.yaml}}]
    defaults: {retries: 2}
    verify: [{name: other, host: {command: ["true"]}}]
    customActions: [{name: other, containers: [{name: other, image: busybox}]}]
  - {name: by-date, build: {tagPolicy: {dateTime: {format: "2006", timezone: UTC}}}}
  - {name: by-env, build: {tagPolicy: {envTemplate: {template: env}}}}
  - {name: by-inputs, build: {tagPolicy: {inputDigest: {}}}}
  - {name: by-sha, build: {tagPolicy: {sha256: {}}}}
  # These keys were read, and refused only when something needed them.
  - name: unsupported
    build:
      cluster: {}
      googleCloudBuild: {}
      hooks: {before: [{command: [echo], withChange: true}]}
      artifacts: [{image: web, bazel: {}}, {image: b, buildpacks: {}}, {image: j, jib: {}}, {image: k, kaniko: {}}]
    manifests: {kpt: [.], remoteManifests: [{manifest: web}], transform: [{name: a}], validate: [{name: b}]}
    deploy:
      cloudrun: {}
      docker: {}
      kpt: {}
      kubectl: {remoteManifests: [web], hooks: {before: [{container: {command: [echo]}}]}}
      helm: {releases: [{name: packaged, chartPath: chart, packaged: {}, useHelmSecrets: true}]}
