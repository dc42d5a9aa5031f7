# `make demo` and `make test` need only Go. The other tools install themselves into .tools.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
SEEDS   ?= 2000
# `make test SHORT=` adds the slowest tests, as .ci/run does.
SHORT   ?= -short

DIST      := dist
FUNCTIONS := $(notdir $(wildcard functions/*))
# The drain function is a module of its own, which ./... leaves out. It links kube-scheduler's plugins, which take minutes to compile.
DRAIN     := functions/drain
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

# Nothing that runs from here may find a real account, or report home.
OFFLINE := AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://127.0.0.1:0 \
	AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test SAM_CLI_TELEMETRY=0
# `make lint` runs go vet. Under go test it has other flags, and would analyse every dependency again.
GO_TEST := $(OFFLINE) go test -vet off

# Builds the function in the current folder. SAM sets neither the platform nor any flag for a makefile build.
BUILD_LAMBDA := GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -tags lambda.norpc -trimpath -buildvcs=false -ldflags '-s -w'

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help demo test test-scheduler soak soak-worlds soak-defaults soak-matrix soak-profiles soak-fleets soak-upgrade soak-verify soak-race bench lint lint-go lint-glue conformance conformance-full compile compile-drain dist FORCE

include test/conformance/tools.mk

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-17s %s\n", $$1, $$2}' Makefile

demo: ## Run nodetend against simulated AWS, beside plain EKS
	@go run ./cmd/nodetend simulate --demo

# The functions start no goroutine, and the simulator runs one coroutine at a time, so only code
# with a lock can race. internal/sim/serve has one too, but it would compile the EC2 SDK and
# client-go a second time, so it is left to `make soak`.
LOCKING := ./internal/cloud/clock ./internal/sim/wire

# The simulator makes much short-lived garbage, and an eighth of its time would go on collecting it.
FAST_GC := GOGC=400 GOMEMLIMIT=3GiB

test: ## Run the tests, and those of code with a lock under the race detector
	$(FAST_GC) $(GO_TEST) $(SHORT) ./...
	@if command -v $(firstword $(shell go env CC)) >/dev/null; then \
		echo go test -race $(LOCKING); CGO_ENABLED=1 $(GO_TEST) -race $(LOCKING); \
	else \
		echo 'There is no C compiler, so the race detector did not run.'; \
	fi

test-scheduler: ## Test the drain function's use of kube-scheduler's plugins
	cd $(DRAIN) && $(GO_TEST) ./...

soak: soak-worlds soak-defaults soak-matrix soak-profiles soak-fleets soak-upgrade soak-verify soak-race ## Run the long tests below

soak-worlds: ## Judge SEEDS random worlds (2000 unless set), and count each oracle's checks
	cd internal/sim/random && SEEDS=$(SEEDS) $(FAST_GC) $(GO_TEST) -timeout 0 -run TestRandomWorlds

soak-defaults: ## Compare 500 worlds that have default settings with plain EKS, in each profile
	SEEDS=500 $(FAST_GC) $(GO_TEST) -timeout 0 -run TestNeverWorseThanPlainEKS ./internal/sim/random

soak-matrix: ## Interrupt every kind of operation in every phase, in every way
	SOAK=1 $(FAST_GC) $(GO_TEST) -timeout 0 ./internal/sim/matrix

soak-profiles: ## Check the invariants of every example scenario in every profile of EKS
	SOAK=1 $(FAST_GC) $(GO_TEST) -timeout 0 -run InEveryProfile ./internal/sim/world

soak-fleets: ## Run the tests of large fleets and of updates that take days
	SOAK=1 $(GO_TEST) -timeout 0 ./test/benchmarks
	SOAK=1 $(GO_TEST) -timeout 0 -run TestApply ./internal/cli

soak-upgrade: ## Resume the work of the first release from every recorded checkpoint
	SOAK=1 $(GO_TEST) -timeout 0 ./internal/sim/upgrade

soak-verify: ## Run nodetend verify against each profile and each reaction to the shrink
	SOAK=1 $(GO_TEST) -timeout 0 -run TestVerify ./internal/cli

soak-race: ## Run all of `make test` under the race detector
	SEEDS= CGO_ENABLED=1 $(GO_TEST) -timeout 0 -race ./...

bench: $(KUBERNETES) ## Run the benchmarks, the last of them on a real Kubernetes control plane
	$(GO_TEST) -run '^$$' -bench . -benchtime 1x -timeout 0 ./test/benchmarks/...
	$(GO_TEST) -run '^$$' -bench . -benchtime 1x -timeout 0 -tags conformance ./test/conformance/kubernetes/...

lint: lint-go lint-glue ## Check formatting, and run the linters and type checkers

RUN_GOLANGCI_LINT := "$(CURDIR)/.tools/golangci-lint/bin/golangci-lint" run --allow-parallel-runners ./...
# The libraries of Kubernetes 1.N.P have the version v0.N.P.
KUBERNETES_VERSIONS := sed -nE 's,.*[[:space:]]k8s\.io/[a-z-]+ v[01](\.[1-9][0-9]+\.[0-9]+).*,1\1,p'

# The linter's cache holds findings under absolute paths, and replays them in any checkout of the same code.
# There they match no exclusion and no nolint comment, so each checkout keeps its own cache.
lint-go: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/cache/golangci-lint
lint-go: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l *.go */) && test -z "$$unformatted" || { echo "Run gofmt -w on:" $$unformatted; exit 1; }
	go vet -tags conformance,full ./...
	$(RUN_GOLANGCI_LINT)
	@versions=$$($(KUBERNETES_VERSIONS) go.mod $(DRAIN)/go.mod | sort -u) && test $$(echo $$versions | wc -w) -eq 1 || \
		{ echo "go.mod and $(DRAIN)/go.mod must name one version of Kubernetes, and name:" $$versions; exit 1; }
	cd $(DRAIN) && go mod tidy -diff
	cd $(DRAIN) && go vet ./...
	cd $(DRAIN) && $(RUN_GOLANGCI_LINT)

# mypy checks each script against the environment that runs it.
mypy = .tools/python-lint/bin/mypy --strict --follow-untyped-imports \
	--cache-dir .tools/python-lint/cache/$(1) --python-executable .tools/$(1)/bin/python
EMULATOR_GLUE := $(wildcard test/conformance/python/*_glue.py)

lint-glue: $(PYTHON_LINT) $(SAM) $(EMULATORS) $(JS)
	.tools/python-lint/bin/ruff format --no-cache --check test/conformance/python
	.tools/python-lint/bin/ruff check --no-cache test/conformance/python
	$(call mypy,sam) --untyped-calls-exclude samcli $(filter-out $(EMULATOR_GLUE),$(wildcard test/conformance/python/*.py))
	$(call mypy,emulators) --untyped-calls-exclude ministack $(EMULATOR_GLUE)
	cd test/conformance/js && $(WITH_NODE) npm run --silent lint

# The outside tools are no input to Go's test cache, hence -count. The tests spend much of
# their time waiting, so more of them run at once than there are cores.
CONFORMANCE := $(GO_TEST) -count 1 -p 3 -parallel 8 -timeout 60m

conformance: $(CONFORMANCE_TOOLS) compile-drain ## Check nodetend against real outside tools, on loopback
	$(CONFORMANCE) -tags conformance ./test/conformance/...

conformance-full: $(CONFORMANCE_TOOLS) compile-drain ## Do the same with every example scenario, the arm64 build and more ways to install
	$(CONFORMANCE) -tags conformance,full ./test/conformance/...

# Fills Go's build cache with all that the tests import. Two go commands that start together on
# an empty cache would each compile it.
compile:
	go list -tags conformance -export -deps -test ./... >/dev/null
	$(MAKE) compile-drain

# Several conformance tests build the drain function at once, and may download nothing.
compile-drain:
	cd $(DRAIN) && go list -export -deps -test ./... >/dev/null

dist: ## Build the stack's archive, the command line for each platform and the functions' zips, with checksums
	rm -rf $(DIST)/nodetend-* $(DIST)/function-* $(DIST)/SHA256SUMS
	$(MAKE) $(DIST)/nodetend-stack.zip $(PLATFORMS:%=$(DIST)/nodetend-%.zip) $(FUNCTIONS:%=$(DIST)/function-%.zip)
	cd $(DIST) && shasum -a 256 *.zip >SHA256SUMS

$(DIST)/nodetend-stack.zip: $(FUNCTIONS:%=$(DIST)/function-%/bootstrap)
	go run ./deploy/packaging -release '$(VERSION)' -built $(DIST) -o $@

$(DIST)/nodetend-%.zip: FORCE
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) CGO_ENABLED=0 \
		go build -trimpath -ldflags '-s -w -X github.com/nodetend/nodetend/internal/version.release=$(VERSION)' \
		-o $(DIST)/nodetend-$*/ ./cmd/nodetend
	zip -qjX $@ $(DIST)/nodetend-$*/*

$(DIST)/function-%.zip: $(DIST)/function-%/bootstrap
	zip -qjX $@ $<

$(DIST)/function-%/bootstrap: FORCE
	cd functions/$* && $(BUILD_LAMBDA) -o "$(abspath $@)"

# `sam build` asks for build-PlanFunction, and gets functions/plan.
build-%Function: FORCE
	cd functions/$(shell echo $* | tr '[:upper:]' '[:lower:]') && $(BUILD_LAMBDA) -o "$${ARTIFACTS_DIR:?is set by sam build}/bootstrap"
