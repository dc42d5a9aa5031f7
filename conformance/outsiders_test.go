//go:build conformance

package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// served returns a shell whose AWS is `nodetend simulate --serve`.
func served(t *testing.T) shell {
	t.Helper()
	address, _ := freeAddress(t)
	sh := newShell(t, address)
	sh.serve(address, sh.build("./cmd/nodetend", "nodetend"), "simulate", "testdata/account.yaml", "--serve", address, "--speed", "20")
	return sh
}

// awaitSize waits until EKS gives a node group's size as min/desired/max.
func (s shell) awaitSize(nodegroup, want string) {
	s.t.Helper()
	eventually(s.t, nodegroup+" to be "+want, func() bool {
		return want == strings.Join(s.aws("eks", "describe-nodegroup", "--cluster-name", "prod", "--nodegroup-name", nodegroup,
			"--query", "nodegroup.scalingConfig.[minSize, desiredSize, maxSize]"), "/")
	})
}

func TestTheAWSCLIScalesAGroup(t *testing.T) {
	sh := served(t)
	sh.awaitSize("batch", "0/1/5")
	refusal, err := sh.command(tool(t, "awscli/bin/aws"), "eks", "update-nodegroup-config",
		"--cluster-name", "prod", "--nodegroup-name", "batch", "--scaling-config", "minSize=3").CombinedOutput()
	if err == nil || !strings.Contains(string(refusal), "can't be greater than desired size") {
		t.Errorf("the same edit, made through EKS, gives %v: %s", err, refusal)
	}

	sh.aws("ssm", "put-parameter", "--name", "/nodetend/prod/batch/min", "--type", "String", "--value", "3", "--overwrite")
	sh.awaitSize("batch", "3/3/5")
}

// workspace returns a shell in a copy of one of the Terraform examples, which takes its
// provider from .tools and a stand-in for the module that is not ours.
func (s shell) workspace(example string) shell {
	t := s.t
	t.Helper()
	dir, plugins := t.TempDir(), tool(t, "opentofu/plugins")
	simtest.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples/terraform"))))
	s.run("cp", "-R", "testdata/eks-module", dir)
	s.run("cp", "testdata/provider.tf", filepath.Join(dir, example))

	installed, err := filepath.Glob(filepath.Join(plugins, "*/hashicorp/aws"))
	if err != nil || len(installed) != 1 {
		t.Fatalf("%s has the AWS providers %q", plugins, installed)
	}
	files, err := filepath.Glob(filepath.Join(dir, "*/*.tf"))
	simtest.Must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		simtest.Must(t, err)
		text = regexp.MustCompile(`"terraform-aws-modules/eks/aws"\n.*`).ReplaceAll(text, []byte(`"../eks-module"`))
		write(t, file, strings.ReplaceAll(string(text), "hashicorp/aws", strings.TrimPrefix(installed[0], plugins+"/")))
	}

	s = s.in(filepath.Join(dir, example)).with("TF_INPUT=0", "TF_CLI_ARGS=-no-color", "TF_CLI_CONFIG_FILE="+os.DevNull)
	s.tofu("init", "-plugin-dir", plugins)
	return s
}

func (s shell) tofu(args ...string) string {
	s.t.Helper()
	return s.run(tool(s.t, "opentofu/bin/tofu"), args...)
}

func TestTheExamplesAreFormatted(t *testing.T) {
	newShell(t, "").tofu("fmt", "-check", "-diff", "-recursive", filepath.Join(root, "examples/terraform"))
}

func TestTheTerraformModuleScalesAGroup(t *testing.T) {
	const web = "web-20260302090000"
	sh := served(t).workspace("group").with("TF_VAR_cluster=prod", "TF_VAR_name=web", "TF_VAR_min=3", "TF_VAR_max=10")
	sh.tofu("apply", "-auto-approve")
	sh.awaitSize(web, "3/3/10")

	sh = sh.with("TF_VAR_desired=7")
	sh.tofu("apply", "-auto-approve")
	sh.awaitSize(web, "3/7/10")
	sh.tofu("plan", "-detailed-exitcode") // which fails if there is anything left to change

	for value, want := range map[string]string{"min=11": "is above max", "desired=five": "must be a whole number", `settings={min="1"}`: "inputs of their own"} {
		if out, err := sh.command(tool(t, "opentofu/bin/tofu"), "plan", "-var", value).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s gives %v, and not %q:\n%s", value, err, want, out)
		}
	}
}

func TestTheTerraformRecipeFeedsBothFromOneSetOfValues(t *testing.T) {
	sh := served(t).workspace("with-eks-module").with("TF_VAR_vpc_id=vpc-1", `TF_VAR_subnet_ids=["subnet-1"]`)
	write(t, filepath.Join(sh.dir, "outputs.tf"), `output "groups" { value = module.eks.groups }`)
	sh.tofu("validate")
	sh.tofu("apply", "-auto-approve")
	sh.awaitSize("web-20260302090000", "3/3/50")
	sh.awaitSize("batch", "0/4/20")
	if names := sh.aws("ssm", "describe-parameters", "--query", "Parameters[].Name"); slices.Contains(names, "/nodetend/prod/web/desired") {
		t.Error("desired was written, though nobody asked for it")
	}

	type arguments struct {
		Min     int `json:"min_size"`
		Desired int `json:"desired_size"`
		Max     int `json:"max_size"`
		Tags    map[string]string
	}
	var got map[string]arguments
	simtest.Must(t, json.Unmarshal([]byte(sh.tofu("output", "-json", "groups")), &got))
	simtest.Equal(t, "what the EKS module is given", got, map[string]arguments{
		"web":   {3, 3, 50, map[string]string{"nodetend:name": "web"}},
		"batch": {0, 4, 20, map[string]string{"nodetend:name": "batch"}},
	})
}
