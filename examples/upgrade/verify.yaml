# An order that the last release has taken is still there after the upgrade. In this folder, with that release's image:
#
#   verify run --env PREVIOUS=ghcr.io/acme/orders@sha256:...
apiVersion: verify/v1
build:
  artifacts:
    - {image: orders, context: ../orders, ko: {fromImage: scratch}}
deploy:
  helm:
    releases: [{name: db, chartPath: ../orders/charts/db}]
setup:
  - apply: previous.yaml
  - action: place-order
  - apply: current.yaml
  - wait: {resource: deployment/orders, image: orders}
customActions:
  - name: place-order
    in: cluster
    containers:
      - {name: wget, image: "busybox:1.35", command: [wget, -qO-, '--post-data={"item": "cake"}', "http://orders/orders"]}
verify:
  - name: order-survives
    http: {service: orders, path: /orders/1, expect: {json: {item: cake, quantity: 1}}}
