package world

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const testKey, liveKey = "111122223333/test", "111122223334/live"

type item = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func twoSites(t *testing.T, options Options) *World {
	t.Helper()
	w, err := New(parse(t, "sites: {test: {groups: {a/b: {size: 0/0/1}}}, live: {groups: {a/b: {size: 0/0/1}}}}"), options)
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	return w
}

func roleOf(w *World, function string) iam.Policy {
	return w.Stack.Functions[slices.IndexFunc(w.Stack.Functions, func(f stack.Function) bool { return f.LogicalID == function })].Policy
}

// callHub makes a call from a site, as a function with that role, and returns its error.
func callHub(t *testing.T, w *World, role iam.Policy, region string, call func(*dynamodb.Client) error) (err error) {
	t.Helper()
	client, done := dynamodb.NewFromConfig(w.Network.Config(), func(o *dynamodb.Options) { o.Region = region }), false
	w.Engine.Go(func() { err, done = call(client), true }).Value = wire.Identity{Caller: wire.Caller{Function: "f"}, Role: role}
	for !done {
		simtest.Must(t, w.Engine.RunFor(wire.Latency))
	}
	return err
}

func putRow(t *testing.T, w *World, pk string) func(*dynamodb.Client) error {
	t.Helper()
	return func(c *dynamodb.Client) error {
		_, err := c.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: new(w.Hub.ARN()), Item: item{"pk": text(pk), "sk": text("x")}})
		return err
	}
}

func TestTheHubNeedsTheRoleAndItsOwnPolicy(t *testing.T) {
	w := twoSites(t, Options{}).Site("live")
	dispatch, plan := roleOf(w, "DispatchFunction"), roleOf(w, "PlanFunction")
	admin := iam.Policy{{Action: iam.Strings{"*"}, Resource: iam.Strings{"*"}}}
	findSite := func(c *dynamodb.Client) error {
		_, err := c.Query(t.Context(), &dynamodb.QueryInput{
			TableName: new(w.Hub.ARN()), IndexName: new("sites"),
			KeyConditionExpression: new("site = :s"), ExpressionAttributeValues: item{":s": text("test")},
		})
		return err
	}
	getRow := func(c *dynamodb.Client) error {
		key := item{"pk": text(liveKey), "sk": text("x")}
		_, err := c.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: new(w.Hub.ARN()), Key: key})
		return err
	}
	simtest.Must(t, callHub(t, w, dispatch, hubRegion, putRow(t, w, liveKey)))
	simtest.Must(t, callHub(t, w, plan, hubRegion, findSite))
	simtest.Mentions(t, callHub(t, w, dispatch, wire.Region, findSite), "Invalid AWS region")
	simtest.Equal(t, "failures before any denial", w.Report().Failures, []string{})

	simtest.Mentions(t, callHub(t, w, admin, hubRegion, putRow(t, w, testKey)), "explicit deny")
	simtest.Equal(t, "failures", w.Report().Failures, []string{"live: a role does not allow a call: f calls dynamodb:PutItem"})
	simtest.Mentions(t, callHub(t, w, admin, hubRegion, putRow(t, w, "111122223334/unlisted")), "explicit deny")
	simtest.Mentions(t, callHub(t, w, admin, hubRegion, getRow), "no resource-based policy")
	simtest.Mentions(t, callHub(t, w, dispatch, hubRegion, putRow(t, w, testKey)), "no identity-based policy")
	simtest.Mentions(t, callHub(t, w, plan, hubRegion, putRow(t, w, liveKey)), "no identity-based policy")
}

func TestBreakingTheHubsPolicyShows(t *testing.T) {
	w := twoSites(t, Options{HubTemplate: bytes.Replace(nodetend.HubTemplate, []byte("2012-10-17"), []byte("2008-10-17"), 1)})
	simtest.Mentions(t, callHub(t, w, roleOf(w, "DispatchFunction"), hubRegion, putRow(t, w, testKey)), "explicit deny")
}

func TestTheHubStepCutsOffOneSiteOrAll(t *testing.T) {
	w := twoSites(t, Options{})
	injected := 0
	w.Network.Observe(func(x wire.Exchange) {
		if x.Injected {
			injected++
		}
	})
	for _, c := range []struct {
		step scenario.Step
		want string
	}{
		{scenario.Step{Hub: "unreachable", Site: "live"}, ",ServiceUnavailable"},
		{scenario.Step{Hub: "unreachable"}, "ServiceUnavailable,ServiceUnavailable"},
		{scenario.Step{Hub: "granted"}, ","},
	} {
		w.Do(c.step)
		var got []string
		for i, site := range w.Sites() {
			err := callHub(t, site, roleOf(site, "DispatchFunction"), hubRegion, putRow(t, w, []string{testKey, liveKey}[i]))
			got = append(got, simtest.Code(err))
		}
		simtest.Equal(t, "the answers", strings.Join(got, ","), c.want)
	}
	if took := time.Duration(w.now()) + installedAgo; injected < 3 || took > time.Minute {
		t.Errorf("%d attempts count as injected, after %v; want the SDK's three, in virtual time", injected, took)
	}
}
