# The outside tools, pinned here or in a lock file. Each is installed into .tools when first
# needed and again when its pin changes. A stamp is written last, so half an install is none.

RIE_VERSION := v0.0.0-20261030222936-bef5c4ba774d

RIE           := .tools/stamps/aws-lambda-rie-$(RIE_VERSION)
SAM           := .tools/stamps/python/sam
EMULATORS     := .tools/stamps/python/emulators
PYTHON_LINT   := .tools/stamps/python/python-lint
GOLANGCI_LINT := .tools/stamps/conda/golangci-lint
NODE          := .tools/stamps/conda/node
AWS_CLI       := .tools/stamps/conda/awscli
OPENTOFU      := .tools/stamps/conda/opentofu
KUBERNETES    := .tools/stamps/conda/kubernetes
NPM           := .tools/stamps/js
JS            := test/conformance/js/node_modules

CONFORMANCE_TOOLS := $(SAM) $(EMULATORS) $(RIE) $(JS) $(AWS_CLI) $(OPENTOFU) $(KUBERNETES)

# The real terraform-aws-modules/eks needs four more providers.
ifdef EKS_MODULE_DIR
CONFORMANCE_TOOLS += .tools/stamps/conda/eks-module
endif

# .ci/run installs these groups side by side. No two of them share a package manager's cache.
.PHONY: tools-python tools-conda tools-go
tools-python: $(SAM) $(EMULATORS) $(PYTHON_LINT)
tools-conda: $(GOLANGCI_LINT) $(JS) $(AWS_CLI) $(OPENTOFU) $(KUBERNETES)
tools-go: $(RIE)

WITH_NODE := PATH="$(CURDIR)/.tools/node/bin:$$PATH"
STAMP      = @mkdir -p $(@D) && touch $@

$(RIE):
	GOBIN="$(CURDIR)/.tools/bin" go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(RIE_VERSION)
	$(STAMP)

# Python compiles a module when it is first imported, and most of these never are.
.tools/stamps/python/%: test/conformance/pins/%.pip.txt
	python3 -m venv --clear .tools/$*
	.tools/$*/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --requirement $<
	$(STAMP)

.tools/stamps/conda/%: test/conformance/pins/%.conda.txt
	@command -v micromamba >/dev/null || { echo 'micromamba is not on PATH. It is needed to install $* from conda-forge.' >&2; exit 1; }
	rm -rf .tools/$*
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/$*" -c conda-forge --file $<
	$(STAMP)

$(NPM): test/conformance/js/package.json test/conformance/js/package-lock.json $(NODE)
	mkdir -p .tools/js
	cp test/conformance/js/package.json test/conformance/js/package-lock.json .tools/js
	cd .tools/js && $(WITH_NODE) npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	$(STAMP)

# Node looks for packages beside the script, and Go's ./... does not follow the link.
$(JS): | $(NPM)
	ln -sfn ../../../.tools/js/node_modules $@
