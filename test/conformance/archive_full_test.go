//go:build conformance && full

package conformance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestTheArchivesTemplatesAreValid(t *testing.T) {
	t.Parallel()
	sh := shell.New(t, "").ForSAM().In(shell.Unpack(t, shell.Archive(t, "v1.2.0", shell.Stubs)))
	for _, pattern := range []string{"*.yaml", "s3/*.yaml", "stacksets/*.yaml"} {
		templates, err := filepath.Glob(filepath.Join(sh.Dir, pattern))
		if err != nil || len(templates) == 0 {
			t.Errorf("the archive has no %s: %v", pattern, err)
		}
		for _, template := range templates {
			sh.SAM("validate", "--lint", "--template-file", template)
		}
	}
}

func TestSAMBuildDoesTheArchiveNoHarm(t *testing.T) {
	t.Parallel()
	folder := shell.Unpack(t, shell.Archive(t, "v1.2.0", shell.Stubs))
	sh := shell.New(t, shell.Ministack(t)).ForSAM().In(folder).With("PATH=" + t.TempDir())
	sh.SAM("build")
	sh.SAM("deploy", "--no-confirm-changeset")
	sh.ExpectStub("nodetend", "PlanFunction", "functions/plan")
}

// ministack has no StackSets. So this fills the buckets as the manual says, and creates one stack as a StackSet would.
func TestAStackSetsStackFindsItsCodeInItsRegion(t *testing.T) {
	t.Parallel()
	const region = "eu-west-1"
	manual, err := os.ReadFile(filepath.Join(shell.Root(t), "docs/install.md"))
	simtest.Must(t, err)
	upload := regexp.MustCompile(`(?ms)^for region in .*?^done$`).Find(manual)
	folder := shell.Unpack(t, shell.Archive(t, "v1.2.0", shell.Stubs))
	sh := shell.New(t, shell.Ministack(t)).In(folder).With("PATH=" + shell.Tool(t, "awscli/bin"))
	sh.Run("/bin/sh", "-ec", string(upload))

	// The name is the longest that the manual allows. With the other Region's code gone, only this Region's will do.
	name := "StackSet-" + strings.Repeat("n", 34) + "-0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9"
	sh.AWS("s3", "rm", "--recursive", "s3://example-nodetend-us-east-1/functions")
	sh = sh.With("AWS_REGION=" + region)
	sh.AWS("cloudformation", "create-stack", "--stack-name", name, "--capabilities", "CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND",
		"--template-url", "https://s3.us-east-1.amazonaws.com/example-nodetend-us-east-1/template.yaml",
		"--parameters", "ParameterKey=CodeBucket,ParameterValue=example-nodetend", "ParameterKey=CodeBucketPerRegion,ParameterValue=true")
	sh.AWS("cloudformation", "wait", "stack-create-complete", "--stack-name", name)
	sh.ExpectStub(name, "PlanFunction", "functions/plan")

	machineARN := sh.Output(name, "StateMachineArn")
	described := sh.AWS("stepfunctions", "describe-state-machine", "--state-machine-arn", machineARN, "--query", "definition")
	plan := ":function:" + sh.Resource(name, "PlanFunction")
	if definition := strings.Join(described, " "); strings.Contains(definition, "${") || !strings.Contains(definition, plan) {
		t.Errorf("the definition was not filled in: %s", definition)
	}
}
