.PHONY: build test test-unit test-integration soak lint docs fixtures demo

GOLANGCI_LINT ?= golangci-lint

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/verify ./cmd/verify

test: test-unit test-integration

test-unit:
	go test -race ./...

test-integration: build
	integration/run.sh $(ARGS)

soak:
	integration/run.sh -tags integration,soak -race -v -run TestSoak $(ARGS)

docs:
	go test ./docs -update

fixtures: build
	integration/run.sh -capture

lint:
	go mod tidy -diff
	go vet -tags integration ./...
	$(GOLANGCI_LINT) fmt --diff
	$(GOLANGCI_LINT) run

demo: build
	@integration/cluster/with-cluster.sh integration/demo.sh
