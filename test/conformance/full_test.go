//go:build conformance && full

// Only `make conformance-full` runs these tests. One compiles every dependency a second time,
// for arm64, and the other grows with the number of scenarios.

package conformance

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/sample"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestEveryScenario(t *testing.T) {
	t.Parallel()
	var files []string
	simtest.Must(t, filepath.WalkDir(examples, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			files = append(files, path)
		}
		return err
	}))
	judgeScenarios(t, files)
}

func TestSAMBuildsAfreshForArm64AndDeploys(t *testing.T) {
	t.Parallel()
	sh := shell.Checkout(t, shell.Ministack(t))
	// Copying a named pipe is an error to SAM, so the build fails if it copies .tools.
	simtest.Must(t, os.Mkdir(filepath.Join(sh.Dir, ".tools"), 0o700))
	simtest.Must(t, syscall.Mkfifo(filepath.Join(sh.Dir, ".tools", "pipe"), 0o600))
	sh.SAM("build")

	const change = "this line was added between two builds"
	shell.Write(t, filepath.Join(sh.Dir, "internal/handler/change.go"), fmt.Sprintf("package steps\n\nfunc init() { println(%q) }\n", change))
	sh.SAM("build")
	checkBinaries(t, sh, change)

	sh.SAM("deploy", "--no-confirm-changeset")
	checkResources(t, sh)
}

// checkBinaries looks at what SAM built. Each binary must hold the text of the latest change.
func checkBinaries(t *testing.T, sh shell.Shell, change string) {
	for _, f := range sample.Stack(t).Functions {
		t.Run(f.LogicalID, func(t *testing.T) {
			bootstrap := filepath.Join(sh.Dir, ".aws-sam/build", f.LogicalID, "bootstrap")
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
			_, program, _ := strings.Cut(info.Path, "/nodetend/nodetend/")
			simtest.Equal(t, "the program", program, "functions/"+sample.Folder(f))
			for key, value := range map[string]string{
				"GOOS": "linux", "GOARCH": "arm64", "CGO_ENABLED": "0", "-tags": "lambda.norpc", "-trimpath": "true",
			} {
				if !slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}) {
					t.Errorf("it was not built with %s=%s, but with %v", key, value, info.Settings)
				}
			}
			checkLinks(t, f, bootstrap)
		})
	}
}

// checkResources compares what ministack created with what the template declares.
func checkResources(t *testing.T, sh shell.Shell) {
	want := sample.Stack(t)
	physical := func(id string) string { return sh.Resource(want.Name, id) }
	query := "Functions[?Runtime == 'provided.al2023' && Architectures[0] == 'arm64'].FunctionArn"
	functions := sh.AWS("lambda", "list-functions", "--query", query)
	simtest.Equal(t, "functions", len(functions), len(want.Functions))

	schedules := 0
	for _, f := range want.Functions {
		schedules += len(f.Schedules)
		for _, rule := range f.Rules {
			targets := sh.AWS("events", "list-targets-by-rule", "--rule", physical(f.LogicalID+rule.Name), "--query", "Targets[].Arn")
			if len(targets) != 1 || !slices.Contains(functions, targets[0]) || !strings.Contains(targets[0], f.LogicalID) {
				t.Errorf("the rule %s has the targets %q", rule.Name, targets)
			}
		}
	}
	simtest.Equal(t, "schedules", len(sh.AWS("scheduler", "list-schedules", "--query", "Schedules[].Name")), schedules)

	for _, queue := range want.Queues {
		arn := sh.AWS("sqs", "get-queue-attributes", "--queue-url", physical(queue.LogicalID), "--attribute-names", "QueueArn",
			"--query", "Attributes.QueueArn")
		for _, rule := range queue.Rules {
			targets := sh.AWS("events", "list-targets-by-rule", "--rule", physical(rule.Name), "--query", "Targets[].Arn")
			simtest.Equal(t, "the targets of "+rule.Name, targets, arn)
		}
		readers := sh.AWS("lambda", "list-event-source-mappings", "--event-source-arn", arn[0], "--query", "EventSourceMappings[].UUID")
		simtest.Equal(t, "whether a function reads "+queue.LogicalID, len(readers) == 1, queue.Reader != nil)
	}

	for _, table := range want.Tables {
		keys := sh.AWS("dynamodb", "describe-table", "--table-name", physical(table.LogicalID), "--query", "Table.KeySchema[].AttributeName")
		simtest.Equal(t, "the table's keys", keys, []string{table.PartitionKey, table.SortKey})
	}

	// Dispatch is told an ARN that the template spells out, so it must be the machine's.
	machine := sh.AWS("lambda", "get-function-configuration", "--function-name", physical("DispatchFunction"),
		"--query", "Environment.Variables.NODETEND_STATE_MACHINE")[0]
	definition := strings.Join(sh.AWS("stepfunctions", "describe-state-machine", "--state-machine-arn", machine, "--query", "definition"), " ")
	if strings.Contains(definition, "${") || !strings.Contains(definition, ":function:"+physical("PlanFunction")) {
		t.Errorf("the definition was not filled in: %s", definition)
	}
}
