# `verify run`, in this folder, builds the shop, deploys it with its catalogue, tests it from
# inside and outside the cluster, and removes it. Unless the cluster is a local one, name a
# registry with --default-repo.
apiVersion: verify/v1
build:
  artifacts:
    - {image: shop, ko: {fromImage: scratch}}
manifests:
  rawYaml: [k8s/*.yaml]
setup:
  - forward: {resource: service/shop, port: 80, as: SHOP_ADDR}
defaults:
  timeout: 2m
verify:
  # A node's routes to a Service can lag its endpoints by a moment, hence the timeout and the retries.
  - name: in-cluster
    executionMode: {kubernetesCluster: {}}
    container:
      image: busybox:1.35
      command: [sh, -c, 'for try in 1 2 3; do timeout 1 wget -qO- http://shop/price/tea | grep -x 3.50 && exit; sleep 1; done; exit 1']
  - name: from-host
    host:
      command: [sh, -c, 'for try in 1 2 3; do curl -fsS "http://$SHOP_ADDR/price/cake" | grep -x 4.25 && exit; sleep 1; done; exit 1']
