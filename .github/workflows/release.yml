# Publishes what `make dist` builds as the GitHub release of a tag.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # go.mod names the first patch of this version, and a release should have the latest.
          go-version: "1.26"
          check-latest: true
          cache: false
      - run: make test test-scheduler
      - run: make dist VERSION="$GITHUB_REF_NAME"
      - name: Check that the command line and the stack name the release
        run: |
          test "$(dist/nodetend-linux-amd64/nodetend --version)" = "nodetend $GITHUB_REF_NAME"
          unzip -p dist/nodetend-stack.zip nodetend-stack/template.yaml | grep -F "Value: \"$GITHUB_REF_NAME\""
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: |
            dist/*.zip
            dist/SHA256SUMS
          if-no-files-found: error

  # Only this job may write to the repository, and it runs none of the project's code.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          # A tag such as v1.2.0-rc.1 must not become the latest release.
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" ./*.zip SHA256SUMS
