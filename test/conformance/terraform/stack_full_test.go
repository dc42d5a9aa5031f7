//go:build conformance && full

package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestTheStackModuleUpgradesAndUninstalls(t *testing.T) {
	t.Parallel()
	first := shell.Archive(t, "v1.2.0", shell.Stubs)
	w := newStack(t, first)
	w.override("nodetend", `parameters = { Root = "/platform/nodes" }`)
	w.tofu("apply", "-auto-approve")
	w.expectCleanPlan()

	t.Log("The same archive in another folder changes nothing.")
	w.override("nodetend", `parameters = { Root = "/platform/nodes" }`, fmt.Sprintf("archive = %q", shell.Unpack(t, first)))
	w.expectCleanPlan()

	t.Log("One apply takes a new release, and gives a parameter that was removed its default.")
	next := filepath.Join(t.TempDir(), "build")
	simtest.Must(t, os.WriteFile(next, []byte("#!/bin/sh\ncd ../report && exec "+shell.Stubs+` "$@"`), 0o700))
	w.download(shell.Archive(t, "v1.3.0", next))
	w.override("nodetend")
	log := w.tofu("apply", "-auto-approve")
	outputs := w.stackOutputs()
	simtest.Equal(t, "the release and the root", []string{outputs["Release"], outputs["Root"]}, []string{"v1.3.0", "/nodetend"})
	w.ExpectStub("nodetend", "PlanFunction", "functions/report")
	updated, deleted := strings.Index(log, "aws_cloudformation_stack.this: Modifications complete"), strings.Index(log, "Destroying...")
	if updated < 0 || deleted < updated {
		t.Errorf("the old code must be deleted after the update, which could roll back to it:\n%s", log)
	}
	w.expectCleanPlan()

	t.Log("Destroying it leaves only the table.")
	w.tofu("destroy", "-auto-approve")
	left := slices.Concat(w.AWS("s3api", "list-buckets", "--query", "Buckets[].Name"),
		w.AWS("lambda", "list-functions", "--query", "Functions[].FunctionName"), w.AWS("dynamodb", "list-tables", "--query", "TableNames"))
	simtest.Equal(t, "the buckets, functions and tables", left, []string{outputs["TableName"]})

	w.override("nodetend", fmt.Sprintf("archive = %q", shell.Root(t)))
	w.expectRefusal("Take this module from nodetend-stack.zip")
	w.override("nodetend", `parameters = { CodeBucket = "mine" }`, fmt.Sprintf("name = %q", strings.Repeat("n", 81)))
	w.expectRefusal("makes its own bucket", "up to 80 in all")
}

func TestTheStackModuleAddsADrainFunction(t *testing.T) {
	t.Parallel()
	w := newStack(t, shell.Archive(t, "v1.2.0", shell.Stubs))
	shell.Write(t, filepath.Join(w.Dir, "drain.tf"), `
module "drain" {
  source = "./terraform/stack"

  archive    = ".terraform/modules/nodetend/nodetend-stack"
  template   = "drain.yaml"
  name       = "nodetend-vpc-b"
  parameters = { NodetendStack = module.nodetend.name, Name = "vpc-b", SubnetIds = "subnet-0a,subnet-0b", SecurityGroupIds = "sg-0a" }
}`)
	w.tofu("get")
	w.tofu("apply", "-auto-approve")
	w.ExpectStub("nodetend-vpc-b", "DrainFunction", "functions/drain")
}
