//go:build conformance && full

package conformance

import (
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestSAMDeploysAFurtherDrainFunction(t *testing.T) {
	t.Parallel()
	address := shell.Ministack(t)
	checkout := shell.Checkout(t, address).With("MAKEFLAGS=BUILD_LAMBDA=" + shell.Stubs)
	archive := shell.New(t, address).ForSAM().In(shell.Unpack(t, shell.Archive(t, "v1.2.0", shell.Stubs))).With("PATH=" + t.TempDir())

	// The second build must not replace the first, or the main stack would become one drain function.
	checkout.SAM("build")
	checkout.SAM("build", "--config-env", "drain")
	checkout.SAM("deploy", "--no-confirm-changeset")
	checkout.ExpectStub("nodetend", "PlanFunction", "functions/plan")

	prefix := checkout.Output("nodetend", "DrainFunctionPrefix")
	for name, sh := range map[string]shell.Shell{"checkout": checkout, "archive": archive} {
		sh.SAM("deploy", "--config-env", "drain", "--stack-name", name, "--no-confirm-changeset",
			"--parameter-overrides", "Name="+name, "SubnetIds=subnet-0a1b2c3d", "SecurityGroupIds=sg-0a1b2c3d")
		simtest.Equal(t, "the function's name", sh.Resource(name, "DrainFunction"), prefix+name)
		sh.ExpectStub(name, "DrainFunction", "functions/drain")
	}
}
