//go:build record

package upgrade

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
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
	"github.com/nodetend/nodetend/internal/sim/sqs"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

var recorded = flag.String("release", "", "the commit whose code this is")

// TestRecord writes a release's recordings. record.sh runs it against that release's code.
func TestRecord(t *testing.T) {
	from, seen := release(*recorded), map[string]bool{}
	from.write(t, definitionFile, append(encode(t, json.RawMessage(nodetend.Definition)), '\n'))
	for _, name := range from.scenarios(t) {
		r := &recorder{stage: newStage(t, from, name), t: t, name: name, seen: seen, running: map[string]entry{}, ordered: map[string][]byte{}}
		r.run()
		if faults := r.faults(r.Report()); len(faults) > 0 {
			t.Errorf("%s fails with no upgrade: %q\n%s", name, faults, r.timeline())
		}
		r.lines = r.lines[:r.needed]
		r.write(entry{Sequel: sequelOf(r.Report())})
		from.write(t, name+recordingSuffix, r.lines)
	}
}

func (r release) write(t *testing.T, file string, data []byte) {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(data)
	simtest.Must(t, errors.Join(err, packer.Close()))
	simtest.Must(t, os.WriteFile(r.path(file), packed.Bytes(), 0o644))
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
	t        *testing.T
	name     string
	seen     map[string]bool // the kinds of checkpoint that this or an earlier scenario has
	request  call
	calledAt time.Time
	running  map[string]entry  // the state that each execution entered last, by its ARN
	ordered  map[string][]byte // the input of that state, by the same
	queued   map[string]int64  // when the last message of each shape is due
	stored   map[string]item   // at the last checkpoint
	lines    []byte
	needed   int // the length of lines at the last checkpoint
}

// run plays the scenario, and stops each second to see whether the stack is at rest.
func (r *recorder) run() {
	r.queued = map[string]int64{}
	for _, site := range r.Sites() {
		for _, service := range []wire.Service{site.EKS, site.AutoScaling, site.EC2, site.Events, site.SQS} {
			site.Network.Register(tap{service, &r.request})
		}
		site.Network.Observe(func(x wire.Exchange) { r.called(site.SiteName(), x) })
		site.States.Observe(func(s states.Step) { r.stepped(site.SiteName(), s) })
	}
	const lull = 400 * time.Millisecond // No function goes this long between two calls.
	for at := 3 * time.Second / 4; at < time.Duration(r.scenario.Run); at += time.Second {
		simtest.Must(r.t, r.RunUntil(at))
		working := slices.ContainsFunc(slices.Collect(maps.Values(r.running)), func(e entry) bool {
			return readPayload(r.t, e.Checkpoint.Payload).WakeAt == ""
		})
		if quiet := r.Engine.Now().Sub(r.calledAt); !working && quiet > lull && quiet <= lull+time.Second {
			r.take(entry{Checkpoint: &checkpoint{}})
		}
	}
	simtest.Must(r.t, r.RunUntil(time.Duration(r.scenario.Run)))
}

func (r *recorder) now() int64 { return r.Engine.Now().Sub(r.scenario.Start.Time).Milliseconds() }

func (r *recorder) write(e entry) {
	e.At = r.now()
	r.lines = append(append(r.lines, r.names.hide(encode(r.t, e))...), '\n')
}

func (r *recorder) called(site string, x wire.Exchange) {
	r.calledAt = x.Time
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
	if in, ok := x.Call.Input.(*sqs.SendInput); ok {
		for _, message := range in.Entries {
			shape, _, _ := strings.Cut(message.MessageBody, ":")
			r.queued[shape] = max(r.queued[shape], r.now()+int64(message.DelaySeconds)*1000)
		}
	}
	r.write(entry{Site: site, Execution: x.Caller.Execution, Call: &c})
}

func (r *recorder) stepped(site string, s states.Step) {
	e := s.Execution
	_, running := r.running[e.ARN]
	switch {
	case s.Kind == states.ExecutionEnded && running:
		r.end(site, e)
	case s.Kind == states.StateEntered && !slices.Contains([]string{"What next?", "Done", "Failed"}, e.State):
		here := entry{At: r.now(), Site: site, Execution: e.Name, Checkpoint: &checkpoint{State: e.State, Payload: s.Data}}
		r.entered(e, here)
	}
}

func (r *recorder) entered(e states.Execution, here entry) {
	r.running[e.ARN] = here
	c := *here.Checkpoint
	here.Checkpoint = &c
	if e.State == "Let AWS settle" {
		c.Ordered = r.ordered[e.ARN]
	}
	r.ordered[e.ARN] = c.Payload
	if e.State != "Plan" || readPayload(r.t, c.Payload).Turns == 0 {
		r.take(here)
	}
	if e.State == "Hand over" { // Its successor starts before it ends.
		r.end(here.Site, e)
	}
}

func (r *recorder) end(site string, e states.Execution) {
	delete(r.running, e.ARN)
	ended := entry{Site: site, Execution: e.Name, Ended: true}
	if group := readPayload(r.t, []byte(e.Input)).Group; group != usualGroup {
		ended.Group = group
	}
	r.write(ended)
}

// waiting returns the executions other than the entry's. It reports false if one is not safely in a wait, since a replay can't resume it.
func (r *recorder) waiting(e entry) ([]entry, bool) {
	var others []entry
	for _, arn := range slices.Sorted(maps.Keys(r.running)) {
		other := r.running[arn]
		if other.Site == e.Site && other.Execution == e.Execution {
			continue
		}
		ends := other.At + readPayload(r.t, other.Checkpoint.Payload).Seconds*1000
		if !strings.HasPrefix(other.Checkpoint.State, "Wait") || ends <= r.now() {
			return nil, false
		}
		others = append(others, other)
	}
	return others, true
}

// take writes a checkpoint unless an earlier one is of the same kind.
func (r *recorder) take(e entry) {
	c := e.Checkpoint
	others, ok := r.waiting(e)
	if !ok {
		return
	}
	c.Waiting = others
	items := r.items()
	kind := r.kind(c, items)
	if r.seen[kind] {
		return
	}
	r.seen[kind] = true

	c.Fleet, c.Items = r.names.fleet(), maps.Clone(items)
	for key, before := range r.stored {
		c.Items[key] = items[key]
		if reflect.DeepEqual(before, items[key]) {
			delete(c.Items, key)
		}
	}
	r.write(e)
	r.stored, r.needed = items, len(r.lines)
}

// items returns what the sites' tables and the hub's hold.
func (r *recorder) items() map[string]item {
	prefixes := map[string]string{"": ""}
	if r.Hub != nil {
		prefixes = map[string]string{hub: hub + "|"}
		for _, site := range r.Sites() {
			prefixes[site.SiteName()] = site.SiteName() + "|"
		}
	}
	items := map[string]item{}
	for owner, prefix := range prefixes {
		service, name := r.table(owner)
		for _, stored := range service.Items(name) {
			items[prefix+stored.Text("pk")+" "+stored.Text("sk")] = r.itemOf(stored)
		}
	}
	return items
}

// kind is the step, its answer and the stored flags. At rest it is the scenario, what has been told, and the timers and messages that wait.
func (r *recorder) kind(c *checkpoint, items map[string]item) string {
	p, atRest := readPayload(r.t, c.Payload), c.State == ""
	kind := []string{"state " + c.State, "next " + p.Next, "result " + p.Outcome.Result, fmt.Sprint("timer ", p.WakeAt != "")}
	if atRest {
		kind = append(kind, r.name, fmt.Sprint("timers ", len(c.Waiting)))
		for shape, due := range r.queued {
			if due > r.now() {
				kind = append(kind, shape)
			}
		}
	}
	for key, i := range items {
		part := key[strings.LastIndexByte(key, '/')+1:]
		ignored := slices.Contains([]string{"lease", "baseline", "updates", "subject"}, part) || (part == "notified" && !atRest)
		wanted := strings.Contains(key, "groups "+p.Group) && !ignored
		if wanted && i["body"] != nil {
			var body any
			simtest.Must(r.t, json.Unmarshal(i["body"], &body))
			kind = append(kind, flags(key, body)...)
		}
	}
	slices.Sort(kind)
	return fmt.Sprint(kind)
}

// flags lists the fields that are set, with the values of those that name a step or a way of working.
func flags(path string, value any) []string {
	field := path[strings.LastIndexByte(path, '.')+1:]
	if slices.Contains([]string{"step", "method", "phase", "for", "strategy"}, field) {
		return []string{fmt.Sprint(path, "=", value)}
	}
	// These say what is wanted or was done, and not how far the work has come.
	if slices.Contains([]string{"settled", "inForce", "acted", "met", "launch", "resize", "edits", "baseline", "change"}, field) {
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
