# Copy this to .github/workflows/ in the repository that has your fleet.yaml, and set the variables that it names.
# The role for a pull request needs only the rights to read.
name: nodetend
on:
  pull_request:
    paths: [fleet.yaml]
  push:
    branches: [main]
    paths: [fleet.yaml]

permissions:
  contents: read
  id-token: write

jobs:
  settings:
    runs-on: ubuntu-latest
    # Two applies at once could undo each other's order.
    concurrency: nodetend-${{ github.ref }}
    steps:
      - uses: actions/checkout@v5
      # The command line is built from your own copy of nodetend. A private one needs the input token too.
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.NODETEND_REPOSITORY }}
          ref: ${{ vars.NODETEND_VERSION }}
          path: .nodetend
          persist-credentials: false
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache: false}
      - run: go install ./cmd/nodetend
        working-directory: .nodetend
      - run: nodetend validate fleet.yaml
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          aws-region: ${{ vars.AWS_REGION }}
          role-to-assume: ${{ github.event_name == 'push' && vars.NODETEND_APPLY_ROLE || vars.NODETEND_READ_ROLE }}

      - name: diff
        if: github.event_name == 'pull_request'
        run: |
          # Exit status 1 only says that there is a difference.
          nodetend diff fleet.yaml --prune >diff.txt || [ $? -eq 1 ]
          sed 's/^/    /' diff.txt | tee -a "$GITHUB_STEP_SUMMARY"

      - name: apply
        if: github.event_name == 'push'
        run: nodetend apply fleet.yaml --prune --yes
