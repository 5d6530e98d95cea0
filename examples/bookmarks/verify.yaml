# `verify dev`, in this folder, builds a Flask service, deploys it with Redis, and runs its pytest cases from a Job
# after every save. `verify run` does so once. Unless the cluster is a local one, name a registry with --default-repo.
apiVersion: verify/v1
build:
  artifacts:
    - {image: bookmarks}
manifests:
  rawYaml: [k8s/*.yaml]
verify:
  - name: api
    in: cluster
    files: {/tests: tests}
    container:
      image: bookmarks
      command: [pytest, /tests]
      env: [{name: BOOKMARKS_URL, value: "http://bookmarks"}]
