.PHONY: build test test-unit test-skaffold test-integration soak fuzz lint docs fixtures demo

GOLANGCI_LINT ?= golangci-lint

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/verify ./cmd/verify

test: test-unit test-skaffold test-integration

test-unit:
	go test -race ./...

test-skaffold:
	cd integration/skaffold && go test ./...

test-integration: build
	integration/run.sh $(ARGS)

soak:
	integration/run.sh -tags integration,soak -race -v -run TestSoak $(ARGS)

fuzz:
	go test ./pkg/config -run NONE -fuzz FuzzLoad -fuzztime 1m $(ARGS)

docs:
	go test ./docs -update

fixtures: build
	integration/run.sh -capture

lint:
	go mod tidy -diff
	go vet -tags integration,soak ./...
	$(GOLANGCI_LINT) fmt --diff
	$(GOLANGCI_LINT) run
	for module in integration/skaffold examples/shop; do \
		(cd $$module && go mod tidy -diff && go vet ./... && $(GOLANGCI_LINT) run) || exit; \
	done

demo: build
	@integration/cluster/with-cluster.sh integration/demo.sh
