//go:build conformance

package conformance

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/conformance/sample"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// checkout returns a shell in a copy of the project, which a test may change.
func checkout(t *testing.T, address string) shell {
	t.Helper()
	dir := t.TempDir()
	sh := newShell(t, address).in(dir)
	entries, err := os.ReadDir(root)
	simtest.Must(t, err)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "dist" {
			sh.in(root).run("cp", "-R", name, dir)
		}
	}

	// SAM looks for a newer SAM unless it has just done so.
	settings := t.TempDir()
	write(t, filepath.Join(settings, "metadata.json"), fmt.Sprintf(`{"lastVersionCheck": %d.0}`, time.Now().Unix()))
	return sh.with("__SAM_CLI_APP_DIR=" + settings)
}

func (s shell) sam(args ...string) {
	s.t.Helper()
	s.run(tool(s.t, "sam/bin/sam"), args...)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	simtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestSAMValidates(t *testing.T) {
	sh := checkout(t, "")
	sh.sam("validate", "--lint")

	write(t, filepath.Join(sh.dir, "template.yaml"), strings.Replace(string(nodetend.Template), "MemorySize: 128", "MemorySize: 1", 1))
	if out, err := sh.command(tool(t, "sam/bin/sam"), "validate").CombinedOutput(); err == nil {
		t.Errorf("with our samconfig.toml, sam validate accepts a function of 1 MB:\n%s", out)
	}
}

func TestSAMBuildsEachFunctionAfresh(t *testing.T) {
	sh := checkout(t, "")
	// Copying a named pipe is an error to SAM, so the build fails if it copies .tools.
	simtest.Must(t, os.Mkdir(filepath.Join(sh.dir, ".tools"), 0o700))
	simtest.Must(t, syscall.Mkfifo(filepath.Join(sh.dir, ".tools", "pipe"), 0o600))
	sh.sam("build")

	const change = "this line was added between two builds"
	write(t, filepath.Join(sh.dir, "internal/steps/change.go"), fmt.Sprintf("package steps\n\nfunc init() { println(%q) }\n", change))
	sh.sam("build")

	for _, f := range sample.Stack(t).Functions {
		t.Run(f.LogicalID, func(t *testing.T) {
			bootstrap := filepath.Join(sh.dir, ".aws-sam/build", f.LogicalID, "bootstrap")
			shipped, err := filepath.Glob(filepath.Join(filepath.Dir(bootstrap), "*"))
			simtest.Must(t, err)
			simtest.Equal(t, "the files shipped", shipped, []string{bootstrap})

			binary, err := os.ReadFile(bootstrap)
			simtest.Must(t, err)
			if !bytes.Contains(binary, []byte(change)) {
				t.Error("the binary is stale")
			}

			info, err := buildinfo.Read(bytes.NewReader(binary))
			simtest.Must(t, err)
			simtest.Equal(t, "the program", info.Path, info.Main.Path+"/functions/"+sample.Folder(f))
			for key, value := range map[string]string{"GOOS": "linux", "GOARCH": "arm64", "CGO_ENABLED": "0", "-tags": "lambda.norpc", "-trimpath": "true"} {
				if !slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}) {
					t.Errorf("it was not built with %s=%s, but with %v", key, value, info.Settings)
				}
			}
			kubernetes := slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return strings.HasPrefix(m.Path, "k8s.io/") })
			if kubernetes && sample.Folder(f) != "drain" {
				t.Error("it links Kubernetes")
			}
		})
	}
}

func TestSAMDeploysToMinistack(t *testing.T) {
	address, port := freeAddress(t)
	sh := checkout(t, address)
	sh.sam("build")
	sh.with("BIND_HOST=127.0.0.1", "GATEWAY_PORT="+port, "SFTP_ENABLED=0", "IOT_MTLS_ENABLED=0", "TMPDIR="+t.TempDir()).
		serve(address, tool(t, "emulators/bin/ministack"))
	sh.sam("deploy", "--no-confirm-changeset")

	want := sample.Stack(t)
	physical := func(id string) string {
		return sh.aws("cloudformation", "describe-stack-resource", "--stack-name", want.Name, "--logical-resource-id", id,
			"--query", "StackResourceDetail.PhysicalResourceId")[0]
	}
	functions := sh.aws("lambda", "list-functions", "--query", "Functions[?Runtime == 'provided.al2023' && Architectures[0] == 'arm64'].FunctionArn")
	simtest.Equal(t, "functions", len(functions), len(want.Functions))

	schedules := 0
	for _, f := range want.Functions {
		schedules += len(f.Schedules)
		for _, rule := range f.Rules {
			targets := sh.aws("events", "list-targets-by-rule", "--rule", physical(f.LogicalID+rule.Name), "--query", "Targets[].Arn")
			if len(targets) != 1 || !slices.Contains(functions, targets[0]) || !strings.Contains(targets[0], f.LogicalID) {
				t.Errorf("the rule %s has the targets %q", rule.Name, targets)
			}
		}
	}
	simtest.Equal(t, "schedules", len(sh.aws("scheduler", "list-schedules", "--query", "Schedules[].Name")), schedules)

	for _, table := range want.Tables {
		keys := sh.aws("dynamodb", "describe-table", "--table-name", physical(table.LogicalID), "--query", "Table.KeySchema[].AttributeName")
		simtest.Equal(t, "the table's keys", keys, []string{table.PartitionKey, table.SortKey})
	}

	// Dispatch is told an ARN that the template spells out, so it must be the machine's.
	machine := sh.aws("lambda", "get-function-configuration", "--function-name", physical("DispatchFunction"),
		"--query", "Environment.Variables.NODETEND_STATE_MACHINE")[0]
	definition := strings.Join(sh.aws("stepfunctions", "describe-state-machine", "--state-machine-arn", machine, "--query", "definition"), " ")
	if strings.Contains(definition, "${") || !strings.Contains(definition, ":function:"+physical("PlanFunction")) {
		t.Errorf("the definition was not filled in: %s", definition)
	}
}
