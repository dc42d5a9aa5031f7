// Package sample reads the files in events/, and builds the simulated account that they speak of.
package sample

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/internal/store"
)

// Stack is the project's template, deployed with its defaults.
func Stack(t *testing.T) *stack.Stack {
	t.Helper()
	s, err := stack.Load(nodetend.Template, "nodetend", nil)
	simtest.Must(t, err)
	return s
}

// Event is one sample.
type Event struct {
	// Name is the file's, without its extension.
	Name string
	Data []byte
}

// Folder is the name of a function's folder, in events/ and in functions/.
func Folder(f stack.Function) string {
	return strings.ToLower(strings.TrimSuffix(f.LogicalID, "Function"))
}

// Of reads a function's samples from the checkout at root. A function with none fails the test.
func Of(t *testing.T, root string, f stack.Function) []Event {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, "events", Folder(f), "*.json"))
	if err != nil || len(files) == 0 {
		t.Errorf("%s has no sample in events/%s", f.LogicalID, Folder(f))
	}
	events := make([]Event, len(files))
	for i, file := range files {
		data, err := os.ReadFile(file)
		simtest.Must(t, err)
		events[i] = Event{strings.TrimSuffix(filepath.Base(file), ".json"), data}
	}
	return events
}

// The account has an edit and a release that nodetend has not heard of: the events
// were lost, and the clock stops between two sweeps.
const (
	account = `
stack: {AllowReplace: "true"}
events: {lose: 1}
groups: {prod/web: {size: 1/2/6}}
parameters: {/nodetend/prod/web/release: latest}
steps:
  - {at: 90s, put: {/nodetend/prod/web/min: 3}}
  - {at: 90s, publish: {release: 1.33.8-20260304}}`

	// The cues for images have an account of their own.
	imageAccount = `
stack: {AllowLaunchTemplates: "true", ImageParameterArns: "arn:aws:ssm:us-east-1:111122223333:parameter/images/*"}
events: {lose: 1}
images: [{id: ami-0000000000000000a, parameter: /images/nodes}]
groups: {prod/web: {size: 1/2/6, image: ami-0000000000000000a}}
parameters: {/nodetend/prod/web/enroll: "on", /nodetend/prod/web/image-source: "ssm:/images/nodes"}
steps:
  - {at: 90s, image: {id: ami-0000000000000000b, parameter: /images/nodes}}`

	// Pause is how far into its scenario the account is.
	Pause = 2 * time.Minute
)

var asgName = regexp.MustCompile(`eks-web-[0-9a-f-]+`)

// Stage returns the account, with its clock at now, and the event as it would arrive there.
// An execution that the event names holds its group's lease.
func (e Event) Stage(t *testing.T, now time.Time) (*world.World, []byte) {
	t.Helper()
	text := account
	if strings.HasPrefix(e.Name, "Image") {
		text = imageAccount
	}
	if e.Name == "InstanceChange" { // Dispatch ignores an ASG that has not changed.
		text += "\n  - {at: 90s, autoscaler: {group: prod/web, add: 1}}"
	}
	s, err := scenario.Read(strings.NewReader(text))
	simtest.Must(t, err)
	s.Start.Time = now.Add(-Pause)
	w, err := world.New(s, world.Options{})
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	simtest.Must(t, w.RunUntil(Pause))

	var p machine.Payload
	simtest.Must(t, json.Unmarshal(e.Data, &p))
	if p.Owner != "" {
		_, err := store.New(w.Network.Config(), w.Stack.Tables[0].Name).Take(t.Context(), p.Group, store.Lease{Owner: p.Owner, Input: "{}"}, "")
		simtest.Must(t, err)
	}
	data := e.Data
	if strings.HasPrefix(e.Name, "Sweep") { // The sweep drops a message that is overdue.
		data = bytes.ReplaceAll(data, []byte("2026-03-02T09:02:00Z"), []byte(now.UTC().Format(time.RFC3339)))
	}
	return w, asgName.ReplaceAll(data, []byte(w.AutoScaling.Groups()[0].Name))
}

// Check fails the test unless the answer shows that the function did what the event calls for.
func (e Event) Check(t *testing.T, answer []byte) {
	t.Helper()
	want := `"started":1`
	switch {
	case bytes.Contains(e.Data, []byte(`"order"`)):
		want = `"result":"accepted"`
	case e.Name == "Plan":
		want = `"next":"Scale"`
	case e.Name == "NewRelease":
		want = `"queued":1`
	case e.Name == "Poll", strings.HasPrefix(e.Name, "Image"):
		want = `"channels":1`
	case e.Name == "StageChange":
		want = `"started":0` // It is only for the hub. A sweep would find the edit.
	case e.Name == "Failure":
		want = `"Error":"Failed"`
	}
	if !bytes.Contains(answer, []byte(want)) {
		t.Errorf("the answer is %s; want one with %s", answer, want)
	}
}
