# An image for CI jobs: `make image`, or `make build` on Linux and then `docker build .`.
# CI runners need a shell in it. For Helm releases, docker builds or ko builds, give a BASE that has helm, docker or go.
ARG BASE=alpine:3
FROM ${BASE}
COPY bin/verify bin/verify-helper-*.gz /usr/local/bin/
CMD ["/usr/local/bin/verify", "--help"]
