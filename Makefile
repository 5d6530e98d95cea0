.PHONY: build dist image cross test test-unit test-skaffold test-integration test-nodes bench soak fuzz lint api-check api-baseline docs fixtures demo

GOLANGCI_LINT ?= golangci-lint
DIST ?= dist
FUZZTIME ?= 1m

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=auto -ldflags '-s -w' -o bin/verify ./cmd/verify
	CGO_ENABLED=0 GOOS= GOARCH= go run -trimpath ./tools/helper -out bin

dist:
	go run ./tools/dist -out '$(DIST)' -version '$(VERSION)' $(if $(PLATFORMS),-platforms '$(PLATFORMS)')

image:
	GOOS=linux $(MAKE) build
	docker build --tag verify $(if $(BASE),--build-arg BASE=$(BASE)) .

cross:
	for platform in darwin/arm64 windows/amd64; do \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -trimpath ./... || exit; \
	done

test: test-unit test-skaffold test-integration

test-unit:
	go test -race ./...

test-skaffold:
	cd integration/skaffold && go test ./...

test-integration: build
	integration/run.sh $(ARGS)

test-nodes: build
	VERIFY_CLUSTER=two-nodes integration/run.sh -run TestSecondNode $(ARGS)

bench: build
	integration/run.sh -timeout 2h -v -run NONE -bench . -benchtime 1x \
		-bench.skaffold "$$(cd integration/skaffold && go tool -n skaffold)" \
		-bench.tilt "$$(integration/cluster/cluster.sh tilt)" $(ARGS)

soak: build
	integration/run.sh -tags integration,soak -timeout 6h -race -v -run TestSoak $(ARGS)

# Each line of the list is a package and one of its fuzz tests.
fuzz:
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' internal pkg | sed 's|/[^/]*:func | |' | while read -r package name; do \
		go test ./$$package -run NONE -fuzz "^$$name$$" -fuzztime $(FUZZTIME) $(ARGS) || exit; \
	done

docs:
	UPDATE_GOLDEN=1 go test -count=1 ./internal/cli ./docs -run 'Reference|Diagnoses|Keys'

fixtures: build
	integration/run.sh -capture

lint: api-check
	go mod tidy -diff
	go vet -tags integration,soak ./...
	$(GOLANGCI_LINT) fmt --diff
	$(GOLANGCI_LINT) run
	for module in integration/skaffold examples/shop examples/orders; do \
		(cd $$module && go mod tidy -diff && go vet -tags integration ./... && $(GOLANGCI_LINT) run) || exit; \
	done

api-check:
	go -C tools/api mod tidy -diff
	tools/api/api.sh check

api-baseline:
	tools/api/api.sh record '$(COMMIT)'

demo: build
	@integration/cluster/with-cluster.sh integration/demo.sh
