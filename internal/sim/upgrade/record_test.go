//go:build record

package upgrade

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// TestRecord writes the recordings. record.sh runs it against the code of d9e1471.
func TestRecord(t *testing.T) {
	simtest.Must(t, os.WriteFile(definitionFile, append(encode(t, json.RawMessage(nodetend.Definition)), '\n'), 0o644))
	seen := map[string]bool{}
	for _, name := range scenarioNames(t) {
		r := &recorder{stage: newStage(t, name, 1), t: t, seen: seen}
		for _, service := range []wire.Service{r.EKS, r.AutoScaling, r.EC2, r.Events} {
			r.Network.Register(tap{service, &r.request})
		}
		r.Network.Observe(r.called)
		r.States.Observe(r.stepped)
		simtest.Must(t, r.RunUntil(time.Duration(r.scenario.Run)))
		if faults := r.faults(); len(faults) > 0 {
			t.Errorf("%s fails with no upgrade: %q\n%s", name, faults, r.timeline())
		}
		simtest.Must(t, os.WriteFile("testdata/"+name+".jsonl", r.lines[:r.needed], 0o644))
	}
}

// tap keeps the last request to a service.
type tap struct {
	wire.Service
	last *call
}

func (t tap) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	*t.last = call{Service: t.Name(), Request: r.Method + " " + r.URL.RequestURI(), Target: r.Header.Get("X-Amz-Target"), Body: string(body)}
	return t.Service.Decode(r, body)
}

type recorder struct {
	*stage
	t       *testing.T
	seen    map[string]bool // the kinds of checkpoint that this or an earlier scenario has
	request call
	ordered json.RawMessage
	table   map[string]item // at the last checkpoint
	lines   []byte
	needed  int // the length of lines at the last checkpoint
}

func (r *recorder) write(e entry) {
	e.At = r.Engine.Now().Sub(r.scenario.Start.Time).Milliseconds()
	r.lines = append(append(r.lines, r.names.hide(encode(r.t, e))...), '\n')
}

func (r *recorder) called(x wire.Exchange) {
	service, action, _ := strings.Cut(x.Call.Action, ":")
	c := r.request
	switch in, _ := x.Call.Input.(*kubernetes.Request); {
	case x.Err != nil || x.Caller.Outsider():
		return
	case in != nil && in.Node != nil:
		// The cluster is no registered service, so it cannot be tapped.
		private := reflect.ValueOf(in).Elem()
		name := private.FieldByName("name").String()
		c = call{Service: service, Request: "POST /api/v1/namespaces/default/pods/" + name + "/eviction"}
		c.Body = string(private.FieldByName("body").Bytes())
		if action == "patch nodes" {
			c.Request = "PATCH /api/v1/nodes/" + name
		}
	case service != c.Service || strings.HasPrefix(action, "Describe") || strings.HasPrefix(action, "List"):
		return
	}
	r.write(entry{Execution: x.Caller.Execution, Call: &c})
}

func (r *recorder) stepped(s states.Step) {
	e := s.Execution
	if readPayload(r.t, []byte(e.Input)).Group != subject {
		return
	}
	switch entered := s.Kind == states.StateEntered; {
	case s.Kind == states.ExecutionEnded && readPayload(r.t, s.Data).Next != "Done": // It has handed over.
	case s.Kind == states.ExecutionEnded:
		r.write(entry{Execution: e.Name, Ended: true})
		r.take("", checkpoint{})
	case !entered, e.State == "What next?", e.State == "Done", e.State == "Plan" && readPayload(r.t, s.Data).Turns > 0:
	case e.State == "Let AWS settle":
		r.take(e.Name, checkpoint{State: e.State, Payload: s.Data, Ordered: r.ordered})
	default:
		r.ordered = s.Data
		r.take(e.Name, checkpoint{State: e.State, Payload: s.Data})
		if e.State == "Hand over" { // Its successor starts before it ends.
			r.write(entry{Execution: e.Name, Ended: true})
		}
	}
}

// take writes a checkpoint unless an earlier one has the same step, answer and stored flags.
func (r *recorder) take(execution string, c checkpoint) {
	p, table := readPayload(r.t, c.Payload), map[string]item{}
	kind := []string{"state " + c.State, "next " + p.Next, "result " + p.Outcome.Result}
	for _, stored := range r.DynamoDB.Items(r.Stack.Tables[0].Name) {
		table[stored.Text("pk")+" "+stored.Text("sk")] = r.itemOf(stored)
		part := strings.TrimPrefix(stored.Text("sk"), subject+"/")
		if slices.Contains([]string{"edits", "rollout", "surplus", "removal", "reshape"}, part) {
			var body any
			simtest.Must(r.t, json.Unmarshal([]byte(stored.Text("body")), &body))
			kind = append(kind, flags(part, body)...)
		}
	}
	slices.Sort(kind)
	if r.seen[fmt.Sprint(kind)] {
		return
	}
	r.seen[fmt.Sprint(kind)] = true

	c.Fleet, c.Items = r.names.fleet(), maps.Clone(table)
	for key, before := range r.table {
		if c.Items[key] = table[key]; reflect.DeepEqual(before, table[key]) {
			delete(c.Items, key)
		}
	}
	r.write(entry{Execution: execution, Checkpoint: &c})
	r.table, r.needed = table, len(r.lines)
}

// flags lists the fields that are set, with the values of those that name a step or a way of working.
func flags(path string, value any) []string {
	field := path[strings.LastIndexByte(path, '.')+1:]
	if field == "step" || field == "method" || path == "removal.for" {
		return []string{fmt.Sprint(path, "=", value)}
	}
	// These say what is wanted or was done, and not how far the work has come.
	if slices.Contains([]string{"settled", "inForce", "acted", "met", "launch", "resize", "edits", "baseline"}, field) && field != path {
		return nil
	}
	object, ok := value.(map[string]any)
	if !ok {
		return []string{path}
	}
	var found []string
	for name, member := range object {
		found = append(found, flags(path+"."+name, member)...)
	}
	return found
}

func (r *recorder) itemOf(stored dynamodb.Item) item {
	i := item{}
	for name, value := range stored {
		switch text := []byte(stored.Text(name)); {
		case name == "pk" || name == "sk":
		case value.N != nil:
			i[name] = []byte(*value.N)
		case value.S == nil:
			r.t.Fatalf("the attribute %s is neither a string nor a number", name)
		case json.Valid(text) && bytes.ContainsAny(text[:1], "{["):
			i[name] = text
		default:
			i[name] = encode(r.t, *value.S)
		}
	}
	return i
}

// hide replaces ids with their names.
func (n *names) hide(text []byte) []byte {
	var pairs []string
	for id, name := range n.current() {
		pairs = append(pairs, id, name)
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(text)))
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	simtest.Must(t, encoder.Encode(value))
	return bytes.TrimSpace(data.Bytes())
}
