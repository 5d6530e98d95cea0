# `verify run`, in this folder, installs PostgreSQL, migrates it, installs the service, and tests it in every way there is.
# `verify store --mode local` runs the Go tests with their own database in Docker, and needs no cluster.
apiVersion: verify/v1
build:
  artifacts:
    - {image: orders, ko: {fromImage: scratch}}
deploy:
  helm:
    releases:
      - {name: db, chartPath: charts/db, wait: true}
      - name: orders
        chartPath: charts/orders
        dependsOn: [db]
        setValueTemplates: {image: "{{.IMAGE_FULLY_QUALIFIED_orders}}"}
        test: true
application:
  maxRestarts: 0
  logsMustNotMatch: ['\bERROR\b']
verify:
  - name: place
    http:
      service: orders
      path: /orders
      body: {item: tea}
      expect: {status: 201, json: {item: tea, quantity: 1}, cel: "json.id > 0"}
  - name: unknown
    matrix: {ID: ["999999", "no-number"]}
    http: {service: orders, path: "/orders/{{.ID}}", expect: {status: 404, body: no such order}}
  - name: healthy
    assert:
      - {resource: deployment/orders, match: {status: {readyReplicas: 2, conditions: [{type: Available, status: "True"}]}}}
      - {selector: app=orders, cel: "object.status.containerStatuses.all(c, c.restartCount == 0)", holdsFor: 2s}
      - {resource: secret/debug, absent: true}
  - name: selector-is-fixed
    refused:
      inline:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: orders}
        spec: {selector: {matchLabels: {app: other}}}
      message: field is immutable
  - name: store
    in: cluster
    goTest: {tags: [integration], fromImage: scratch}
    services:
      db: {image: "postgres:17", port: 5432, env: [{name: POSTGRES_PASSWORD, value: scratch}]}
    container:
      env: [{name: DATABASE_URL, value: "postgres://postgres:scratch@db/postgres?sslmode=disable"}]
