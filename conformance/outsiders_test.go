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

	"github.com/nodetend/nodetend/conformance/shell"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// TestOutsideClients gives each test a shell whose AWS is its own `nodetend simulate --serve`.
func TestOutsideClients(t *testing.T) {
	t.Parallel()
	binary := shell.New(t, "").Build("./cmd/nodetend", "nodetend")
	for name, test := range map[string]func(*testing.T, shell.Shell){
		"the AWS CLI scales a group":                             testAWSCLI,
		"the Terraform module scales a group":                    testTerraformModule,
		"the Terraform recipe feeds both from one set of values": testTerraformRecipe,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, _ := shell.FreeAddress(t)
			sh := shell.New(t, address)
			sh.Serve(address, binary, "simulate", "testdata/account.yaml", "--serve", address, "--speed", "20")
			test(t, sh)
		})
	}
}

// awaitSize waits until EKS gives a node group's size as min/desired/max.
func awaitSize(s shell.Shell, nodegroup, want string) {
	s.T.Helper()
	shell.Eventually(s.T, nodegroup+" to be "+want, func() bool {
		return want == strings.Join(s.AWS("eks", "describe-nodegroup", "--cluster-name", "prod", "--nodegroup-name", nodegroup,
			"--query", "nodegroup.scalingConfig.[minSize, desiredSize, maxSize]"), "/")
	})
}

func testAWSCLI(t *testing.T, sh shell.Shell) {
	awaitSize(sh, "batch", "0/1/5")
	refusal, err := sh.Command(shell.Tool(t, "awscli/bin/aws"), "eks", "update-nodegroup-config",
		"--cluster-name", "prod", "--nodegroup-name", "batch", "--scaling-config", "minSize=3").CombinedOutput()
	if err == nil || !strings.Contains(string(refusal), "can't be greater than desired size") {
		t.Errorf("the same edit, made through EKS, gives %v: %s", err, refusal)
	}

	sh.AWS("ssm", "put-parameter", "--name", "/nodetend/prod/batch/min", "--type", "String", "--value", "3", "--overwrite")
	awaitSize(sh, "batch", "3/3/5")
}

// workspace returns a shell in a copy of one of the Terraform examples, which takes its
// provider from .tools and a stand-in for the module that is not ours.
func workspace(s shell.Shell, example string) shell.Shell {
	t := s.T
	t.Helper()
	dir, plugins := t.TempDir(), shell.Tool(t, "opentofu/plugins")
	simtest.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples/terraform"))))
	s.Run("cp", "-R", "testdata/eks-module", dir)
	s.Run("cp", "testdata/provider.tf", filepath.Join(dir, example))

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
		shell.Write(t, file, strings.ReplaceAll(string(text), "hashicorp/aws", strings.TrimPrefix(installed[0], plugins+"/")))
	}

	s = s.In(filepath.Join(dir, example)).With("TF_INPUT=0", "TF_CLI_ARGS=-no-color", "TF_CLI_CONFIG_FILE="+os.DevNull)
	tofu(s, "init", "-plugin-dir", plugins)
	return s
}

func tofu(s shell.Shell, args ...string) string {
	s.T.Helper()
	return s.Run(shell.Tool(s.T, "opentofu/bin/tofu"), args...)
}

func TestTheExamplesAreFormatted(t *testing.T) {
	t.Parallel()
	tofu(shell.New(t, ""), "fmt", "-check", "-diff", "-recursive", filepath.Join(root, "examples/terraform"))
}

func testTerraformModule(t *testing.T, sh shell.Shell) {
	const web = "web-20260302090000"
	sh = workspace(sh, "group").With("TF_VAR_cluster=prod", "TF_VAR_name=web", "TF_VAR_min=3", "TF_VAR_max=10")
	tofu(sh, "apply", "-auto-approve")
	awaitSize(sh, web, "3/3/10")

	sh = sh.With("TF_VAR_desired=7")
	tofu(sh, "apply", "-auto-approve")
	awaitSize(sh, web, "3/7/10")
	tofu(sh, "plan", "-detailed-exitcode") // which fails if there is anything left to change

	for value, want := range map[string]string{"min=11": "is above max", "desired=five": "must be a whole number", `settings={min="1"}`: "inputs of their own"} {
		if out, err := sh.Command(shell.Tool(t, "opentofu/bin/tofu"), "plan", "-var", value).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s gives %v, and not %q:\n%s", value, err, want, out)
		}
	}
}

func testTerraformRecipe(t *testing.T, sh shell.Shell) {
	sh = workspace(sh, "with-eks-module").With("TF_VAR_vpc_id=vpc-1", `TF_VAR_subnet_ids=["subnet-1"]`)
	shell.Write(t, filepath.Join(sh.Dir, "outputs.tf"), `output "groups" { value = module.eks.groups }`)
	tofu(sh, "validate")
	tofu(sh, "apply", "-auto-approve")
	awaitSize(sh, "web-20260302090000", "3/3/50")
	awaitSize(sh, "batch", "0/4/20")
	if names := sh.AWS("ssm", "describe-parameters", "--query", "Parameters[].Name"); slices.Contains(names, "/nodetend/prod/web/desired") {
		t.Error("desired was written, though nobody asked for it")
	}

	type arguments struct {
		Min     int `json:"min_size"`
		Desired int `json:"desired_size"`
		Max     int `json:"max_size"`
		Tags    map[string]string
	}
	var got map[string]arguments
	simtest.Must(t, json.Unmarshal([]byte(tofu(sh, "output", "-json", "groups")), &got))
	simtest.Equal(t, "what the EKS module is given", got, map[string]arguments{
		"web":   {3, 3, 50, map[string]string{"nodetend:name": "web"}},
		"batch": {0, 4, 20, map[string]string{"nodetend:name": "batch"}},
	})
}
