package upgrade

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const misfit = "the recording no longer fits the simulator; see testdata/README.md"

// recording returns a scenario's entries, and its sequel if it has one.
func (r release) recording(t *testing.T, name string) ([]entry, *sequel) {
	t.Helper()
	var entries []entry
	for line := range bytes.Lines(r.read(t, name+recordingSuffix)) {
		var e entry
		simtest.Must(t, json.Unmarshal(line, &e))
		entries = append(entries, e)
	}
	return entries, entries[len(entries)-1].Sequel
}

// tables returns what the old code had stored at the last of the entries.
func tables(entries []entry) map[string]item {
	items := map[string]item{}
	for _, e := range entries {
		if e.Checkpoint != nil {
			maps.Copy(items, e.Checkpoint.Items)
		}
	}
	maps.DeleteFunc(items, func(_ string, i item) bool { return i == nil })
	return items
}

// replay repeats what the old code did, up to the last of the entries, while today's functions do nothing.
// Those take the messages that were due by then, and the queues keep the others.
func (s *stage) replay(t *testing.T, entries []entry) {
	t.Helper()
	for _, site := range s.Sites() {
		for _, function := range site.Stack.Functions {
			site.Lambda.Deploy(function, lambda.NewHandler(func() {}))
		}
	}
	for _, e := range entries {
		at := s.scenario.Start.Add(e.time())
		switch {
		case e.Call != nil:
			s.Engine.At(at.Add(-wire.Latency/2), func() {
				task := s.Engine.Go(func() { s.send(t, s.Site(e.Site), *e.Call) })
				task.Value = wire.Identity{Caller: wire.Caller{Function: string(s.release), Execution: e.Execution}}
			})
		case e.Ended:
			// The invariants want every write to come from one of the group's executions.
			input := fmt.Appendf(nil, `{"group":%q}`, cmp.Or(e.Group, usualGroup))
			s.Engine.At(at, func() { s.startOld(t, e, "Done", input) })
		}
	}
	last := entries[len(entries)-1]
	for _, e := range last.Checkpoint.Waiting {
		s.Engine.At(s.scenario.Start.Add(e.time()), func() { s.startOld(t, e, e.Checkpoint.State, e.Checkpoint.Payload) })
	}
	simtest.Must(t, s.RunUntil(last.time()))
	if got, want := s.names.fleet(), last.Checkpoint.Fleet; got != want || t.Failed() {
		t.Fatalf("%s: the fleet is %q, and was %q\n%s", misfit, got, want, s.timeline())
	}
}

var (
	// A node's version counts every change in the cluster, which is more than a replay needs to match.
	resourceVersion = regexp.MustCompile(`"resourceVersion":"\d+"`)
	clusterToken    = base64.RawURLEncoding.EncodeToString(
		[]byte("/?Action=GetCallerIdentity&X-Amz-Expires=60&X-Amz-SignedHeaders=x-k8s-aws-id&X-Amz-Signature=0"))
)

// send makes a call in process. The host only picks the simulated service.
func (s *stage) send(t *testing.T, site *world.World, c call) {
	t.Helper()
	method, path, _ := strings.Cut(s.names.fill([]byte(c.Request)), " ")
	body := resourceVersion.ReplaceAllString(s.names.fill([]byte(c.Body)), `"resourceVersion":""`)
	host, carry := c.Service+".invalid", site.Network.Config().HTTPClient.Do
	header := http.Header{"X-Amz-Target": {c.Target}}
	if c.Service == "kubernetes" {
		host, carry = "prod"+wire.ClusterDomain, site.Kubernetes.RoundTrip
		header = http.Header{"Authorization": {"Bearer k8s-aws-v1." + clusterToken}, "Content-Type": {"application/merge-patch+json"}}
	}
	request, err := http.NewRequestWithContext(t.Context(), method, "https://"+host+path, strings.NewReader(body))
	simtest.Must(t, err)
	request.Header = header
	response, err := carry(request)
	simtest.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		answer, _ := io.ReadAll(response.Body) // It is in memory.
		t.Errorf("%s: %s %s is answered with %s", misfit, c.Request, c.Body, answer)
	}
}

// upgrade stores the old code's items and deploys today's functions.
func (s *stage) upgrade(t *testing.T, items map[string]item) {
	t.Helper()
	for _, key := range slices.Sorted(maps.Keys(items)) {
		s.store(t, s.names.fill([]byte(key)), items[key])
	}
	for _, site := range s.Sites() {
		simtest.Must(t, site.Redeploy())
	}
	*s.Engine.Rand() = *rand.New(rand.NewPCG(s.scenario.Seed, 1))
}

func (s *stage) store(t *testing.T, key string, i item) {
	t.Helper()
	owner := ""
	if s.Hub != nil {
		owner, key, _ = strings.Cut(key, "|")
	}
	pk, sk, _ := strings.Cut(key, " ")
	attributes := map[string]types.AttributeValue{
		"pk": &types.AttributeValueMemberS{Value: pk}, "sk": &types.AttributeValueMemberS{Value: sk},
	}
	for name, value := range i {
		attributes[name] = attribute(t, s.names.fill(value))
	}
	// The table gets a network of its own, on which no outage of the scenario's can lose an item.
	service, name := s.table(owner)
	network := wire.New(s.Engine)
	network.Home = service.Home
	network.Register(unguarded{service})
	_, err := dynamodb.NewFromConfig(network.Config()).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &name, Item: attributes})
	simtest.Must(t, err)
}

// unguarded is a table without its policy, by which the hub takes each row only from its own site.
type unguarded struct{ wire.Service }

func (u unguarded) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	c, err := u.Service.Decode(r, body)
	if err == nil {
		c.Objection = nil
	}
	return c, err
}

func attribute(t *testing.T, value string) types.AttributeValue {
	t.Helper()
	switch value[0] {
	case '"':
		simtest.Must(t, json.Unmarshal([]byte(value), &value))
	case '{', '[':
	default:
		return &types.AttributeValueMemberN{Value: value}
	}
	return &types.AttributeValueMemberS{Value: value}
}

// startOld starts an entry's execution in a state of the old definition, and returns its ARN. As in AWS, a running execution
// keeps the definition that it began with, and later ones get today's.
func (s *stage) startOld(t *testing.T, e entry, state string, input []byte) string {
	t.Helper()
	// The default is never taken. It is there because every state of a definition must be reachable.
	start := fmt.Sprintf(`"StartAt":"Resume","States":{"Resume":{"Type":"Choice","Default":"Plan",
		"Choices":[{"Variable":"$.group","StringEquals":%q,"Next":%q}]},`, readPayload(t, input).Group, state)
	before, after, found := strings.Cut(string(s.release.read(t, definitionFile)), `"StartAt":"Plan","States":{`)
	simtest.Equal(t, "the old definition starts at Plan", found, true)

	// It invokes the functions that had those logical ids, whatever today's template substitutes.
	site := s.Site(e.Site)
	machine := site.Stack.Machines[0]
	old := machine
	old.Substitutions = map[string]string{"Partition": wire.Partition}
	for _, function := range site.Stack.Functions {
		old.Substitutions[function.LogicalID] = function.ARN
	}
	simtest.Must(t, site.States.Deploy(old, []byte(before+start+after)))
	execution, err := site.States.Start(machine.ARN, e.Execution, s.names.fill(input))
	simtest.Must(t, err)
	simtest.Must(t, site.States.Deploy(machine, nodetend.Definition))
	return execution.ARN
}
