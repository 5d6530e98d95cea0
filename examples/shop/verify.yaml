# `verify run`, in this folder, builds the shop, deploys it with its catalogue, tests it with a Job,
# an HTTP check and a command on this machine, and removes it. Unless the cluster is a local one,
# name a registry with --default-repo.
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
  - name: in-cluster
    in: cluster
    container:
      image: busybox:1.35
      command: [sh, -c, 'wget -qO- http://shop/price/tea | grep -x 3.50']
  - name: no-container
    http: {service: shop, path: /price/tea, expect: {body: "^3.50"}}
  - name: from-host
    host:
      command: [sh, -c, 'curl -fsS "http://$SHOP_ADDR/price/cake" | grep -x 4.25']
