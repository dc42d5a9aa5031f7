package stack_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"quamina.net/go/quamina"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/test/conformance/sample"
)

func TestEverySampleIsAnswered(t *testing.T) {
	t.Parallel()
	used := 0
	for _, f := range sample.Stack(t).Functions {
		for _, event := range sample.Of(t, root, f) {
			used++
			t.Run(sample.Folder(f)+"/"+event.Name, func(t *testing.T) {
				w, data := event.Stage(t, simtest.Start)
				var run lambda.Invocation
				w.Lambda.Invoke(f.Name, "", data, func(ended lambda.Invocation) { run = ended })
				simtest.Must(t, w.RunUntil(sample.Pause+time.Minute))
				if run.Err != nil {
					t.Fatalf("%s: %s", run.Err.Type, run.Err.Message)
				}
				event.Check(t, run.Output)
			})
		}
	}
	files, err := filepath.Glob(root + "/events/*/*.json")
	simtest.Must(t, err)
	simtest.Equal(t, "samples that belong to a function", used, len(files))
}

// Parameter Store sends an event even for a write that it went on to refuse.
func TestAnEventOfAFailedWriteStartsNothing(t *testing.T) {
	t.Parallel()
	functions := sample.Stack(t).Functions
	dispatch := functions[slices.IndexFunc(functions, func(f stack.Function) bool { return f.LogicalID == "DispatchFunction" })]
	w, data := sample.Event{Data: []byte(`{
		"source": "aws.ssm", "detail-type": "Parameter Store Change", "time": "2026-03-02T09:00:00Z",
		"detail": {"exception": "No such image", "dataType": "aws:ec2:image", "name": "/nodetend/prod/web/image", "operation": "Create"}
	}`)}.Stage(t, simtest.Start)
	var run lambda.Invocation
	w.Lambda.Invoke(dispatch.Name, "", data, func(ended lambda.Invocation) { run = ended })
	simtest.Must(t, w.RunUntil(sample.Pause+time.Minute))
	simtest.Equal(t, "the answer", string(run.Output), `{"groups":0,"started":0,"skipped":0}`)
}

func TestEveryTriggerHasItsSample(t *testing.T) {
	t.Parallel()
	withImages := map[string]string{"AllowLaunchTemplates": "true", "ImageParameterArns": wire.ARN("ssm", "parameter/images/*")}
	deployed, err := stack.Load(nodetend.Template, "nodetend", withImages)
	simtest.Must(t, err)
	for _, f := range deployed.Functions {
		events := sample.Of(t, root, f)
		named := func(name string) []byte {
			i := slices.IndexFunc(events, func(e sample.Event) bool { return e.Name == name })
			if i < 0 {
				t.Fatalf("events/%s/%s.json is missing", sample.Folder(f), name)
			}
			return events[i].Data
		}

		matcher, err := quamina.New()
		simtest.Must(t, err)
		for _, rule := range f.Rules {
			simtest.Must(t, matcher.AddPattern(rule.Name, string(rule.Pattern)))
		}
		// A second match would invoke the function twice for one event.
		for _, rule := range f.Rules {
			matches, err := matcher.MatchesForEvent(named(rule.Name))
			simtest.Must(t, err)
			simtest.Equal(t, "the rules that match "+rule.Name, matches, []quamina.X{rule.Name})
		}
		for _, queue := range deployed.Queues {
			for _, rule := range queue.Rules {
				if queue.Reader.Function != f.Name {
					continue
				}
				var batch struct{ Records []struct{ Body string } }
				simtest.Must(t, json.Unmarshal(named(rule.Name), &batch))
				simtest.Must(t, matcher.AddPattern(rule.Name, string(rule.Pattern)))
				matches, err := matcher.MatchesForEvent([]byte(batch.Records[0].Body))
				simtest.Must(t, err)
				simtest.Equal(t, "the rules that match "+rule.Name, matches, []quamina.X{rule.Name})
			}
		}
		for _, schedule := range f.Schedules {
			simtest.Equal(t, "the input of "+schedule.Name, compact(t, named(schedule.Name)), compact(t, []byte(schedule.Input)))
		}
	}
}

func compact(t *testing.T, document []byte) string {
	t.Helper()
	var out bytes.Buffer
	simtest.Must(t, json.Compact(&out, document))
	return out.String()
}
