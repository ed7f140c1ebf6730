# Assay is pure Go. One setting for every target also keeps one build cache.
export CGO_ENABLED := 0

MODULES = $(shell go list -m -f '{{.Dir}}')
KERNELS = ../services/trainer/nn/kernel/generated_amd64
STATIC = services/gateway/web/static
NODE_MODULES = tools/scripts/node_modules
VERSION = $(shell git describe --tags --match 'v*' --always --dirty)
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build test generate lint vet scripts release

build:
	go build -o bin/assay ./cmd/assay

release:
	rm -rf dist
	GOWORK=off go run -trimpath ./internal/cmd/release -out dist -version '$(VERSION)' $(PLATFORMS)

test:
	go test -timeout 30m $(TESTFLAGS) work

generate: bin/buf bin/protoc-gen-go bin/protoc-gen-go-grpc bin/protoc-gen-grpc-gateway bin/protoc-gen-openapiv2
	find proto \( -name '*.pb.go' -o -name '*.pb.gw.go' \) -delete
	cd proto && ../bin/buf generate
	@# The REST API writes 64-bit integers as numbers, which the generator has no option for.
	perl -0pi -e 's/"type": "string",(\s+"format": "int64")/"type": "integer",$$1/g' proto/assay/v1/assay.swagger.json
	cd tools && GOWORK=off go run ./kernels -pkg kernel -out $(KERNELS).s -stubs $(KERNELS).go
	cd tools && GOWORK=off go run ./sha256 -pkg sha256d -out ../internal/sha256d/generated_amd64.s
	cd tools && GOWORK=off go run ./columns -pkg table -out ../internal/table/generated_amd64.s

lint: bin/buf bin/golangci-lint
	cd proto && ../bin/buf lint
	for module in $(MODULES); do (cd "$$module" && "$(CURDIR)/bin/golangci-lint" run ./...) || exit; done

vet:
	go vet work

# Checks the web app's scripts, and that the library beside them is the locked package's.
scripts: $(NODE_MODULES)/.package-lock.json
	cmp $(NODE_MODULES)/cytoscape/dist/cytoscape.esm.min.mjs $(STATIC)/vendor/cytoscape.js
	cmp $(NODE_MODULES)/cytoscape/LICENSE $(STATIC)/vendor/cytoscape.LICENSE
	$(NODE_MODULES)/.bin/tsc --project tools/scripts
	$(NODE_MODULES)/.bin/eslint --config tools/scripts/eslint.config.js --max-warnings 0 $(STATIC)

$(NODE_MODULES)/.package-lock.json: tools/scripts/package-lock.json
	cd tools/scripts && npm ci --ignore-scripts --no-audit --no-fund

# The tools have a module of their own, outside go.work, because they need newer
# libraries than the Temporal server compiles with.
bin/%: tools/go.mod tools/go.sum
	cd tools && GOWORK=off go build -o ../$@ $$(GOWORK=off go list tool | grep '/$*$$')
	@touch $@
