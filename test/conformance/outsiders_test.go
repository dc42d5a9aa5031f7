//go:build conformance

package conformance

import (
	"strings"
	"testing"

	"github.com/nodetend/nodetend/test/conformance/shell"
)

// awaitSize waits until EKS gives a node group's size as min/desired/max.
func awaitSize(s shell.Shell, nodegroup, want string) {
	s.T.Helper()
	shell.Eventually(s.T, nodegroup+" to be "+want, func() bool {
		return want == strings.Join(s.AWS("eks", "describe-nodegroup", "--cluster-name", "prod", "--nodegroup-name", nodegroup,
			"--query", "nodegroup.scalingConfig.[minSize, desiredSize, maxSize]"), "/")
	})
}

func TestTheAWSCLIScalesAGroup(t *testing.T) {
	t.Parallel()
	address, _ := shell.FreeAddress(t)
	sh := shell.New(t, address)
	sh.Serve(address, sh.Build("./cmd/nodetend", "nodetend"), "simulate", "testdata/account.yaml", "--serve", address, "--speed", "20")

	awaitSize(sh, "batch", "0/1/5")
	refusal, err := sh.Command(shell.Tool(t, "awscli/bin/aws"), "eks", "update-nodegroup-config",
		"--cluster-name", "prod", "--nodegroup-name", "batch", "--scaling-config", "minSize=3").CombinedOutput()
	if err == nil || !strings.Contains(string(refusal), "can't be greater than desired size") {
		t.Errorf("the same edit, made through EKS, gives %v: %s", err, refusal)
	}

	sh.AWS("ssm", "put-parameter", "--name", "/nodetend/prod/batch/min", "--type", "String", "--value", "3", "--overwrite")
	awaitSize(sh, "batch", "3/3/5")
}
