//go:build conformance && full

package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestSAMDeploysTheHubBesideABuild(t *testing.T) {
	t.Parallel()
	sh := shell.Checkout(t, shell.Ministack(t))
	built := filepath.Join(sh.Dir, ".aws-sam/build")
	simtest.Must(t, os.MkdirAll(built, 0o700))
	shell.Write(t, filepath.Join(built, "template.yaml"), string(nodetend.Template))

	sh.SAM("deploy", "--config-env", "hub", "--no-confirm-changeset",
		"--parameter-overrides", "Accounts=111122223333,444455556666", "Sites=111122223333/test,444455556666/live")

	stacks := sh.AWS("cloudformation", "describe-stacks", "--query", "Stacks[].[StackName, Outputs[].[OutputKey, OutputValue]]")
	table := sh.AWS("dynamodb", "describe-table", "--table-name", "nodetend-hub",
		"--query", "Table.[TableArn, GlobalSecondaryIndexes[0].IndexName]")
	simtest.Equal(t, "the stacks and their outputs", stacks, []string{"nodetend-hub", "HubTableArn", table[0]})
	simtest.Equal(t, "the index", table[1:], []string{"sites"})
}
